"""What a user would run instead of our commands. Each is a script that imports nothing of ours."""
