"""All that touches a Doc: storage, architectures, components and loading."""
