"""Third-party code runs in a child process, where it can be stopped and cannot reach the screen.

Data crosses by pickle. A function stays in the child, and the parent gets a `Remote` for it.
"""
