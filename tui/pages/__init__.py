"""What can fill the screen. A page holds state and takes keys; `views` draws it."""
