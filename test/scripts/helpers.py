"""What the tests of the scripts behind ./run share."""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def message(done):
    """What a script that must fail cleanly said."""
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    return done.stderr
