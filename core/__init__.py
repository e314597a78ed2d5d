"""Tables, steps, runs and messages: what every other folder is built from."""
