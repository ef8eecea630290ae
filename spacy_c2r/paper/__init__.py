"""Rerunning the experiments of Li and Huang's C2RNet paper. docs/paper.md describes them."""
