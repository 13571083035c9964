"""What a study is. Knows no process and no screen."""
