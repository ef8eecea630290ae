"""What a tree makes possible: pictures, summaries, chunks and tables, with no model loaded."""
