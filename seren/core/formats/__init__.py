"""Reading and writing the files that people bring. No Django inside."""
