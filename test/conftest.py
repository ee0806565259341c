import signal

import pytest


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the long campaigns")


def pytest_configure(config):
    config.addinivalue_line("markers", "full: a long campaign, run only with --full")
    # A background job ignores Ctrl-C, and so would the programs that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        items[:] = [item for item in items if not item.get_closest_marker("full")]
