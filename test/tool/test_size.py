"""crypto-ext size, and the quantities that it reads."""

import json

import pytest

from command import INPUTS, bench_rows, crypto_ext, refusal
from crypto_ext.bench.suite import load_suite
from crypto_ext.errors import Error
from crypto_ext.size import sizing
from crypto_ext.size.quantities import CLOCK, DATA_RATE, TIME


@pytest.mark.parametrize(
    ("dimension", "value", "texts"),
    [
        (CLOCK, 1e9, ["1GHz", "1 GHz", "1ghz", " 1\xa0GHz ", "1000 mhz", "1e9Hz", "1 gigahertz"]),
        (CLOCK, 1e9, ["1,000,000 kHz", "1.0-GHz", "1. GHz", "+1GHz", "\uff11\u3393"]),
        (CLOCK, 2.5e8, [".25GHz", "0,25 GHz", "0,250 GHz"]),
        (TIME, 0.05, ["50ms", "50 msec", "0.05 s", "50000\xb5s", "50000us", "50 milliseconds"]),
        (TIME, 120, ["2 min", "120 seconds"]),
        (DATA_RATE, 1e8, ["100Mbps", "100 mbps", "100 Mb/s", "100 Mbit/s", "100MBit", "1e8 b/s"]),
        (DATA_RATE, 1e8, ["100 megabits per second", "100000 kb/s", "100 Mbits / sec"]),
        (DATA_RATE, 2.5e9, ["2.5 Gb/s", "2,5 Gbit/s", "2.5 GBIT/S"]),
        (DATA_RATE, 8e7, ["10 MB/s", "10MBps", "10000 KB/s", "10 mbyte/s", "1e7 B/s"]),
        (DATA_RATE, 8 << 20, ["1 MiB/s", "8 Mibit/s"]),
    ],
)
def test_a_quantity_reads_as_people_type_it(dimension, value, texts):
    for text in texts:
        assert dimension.read("--x", [text]) == [pytest.approx(value)], text


def test_a_list_may_be_split_anywhere():
    assert CLOCK.read("--x", ["1", "GHz", "2GHz,3", "GHz,", "4,5GHz"]) == [1e9, 2e9, 3e9, 4.5e9]


@pytest.mark.parametrize(
    ("dimension", "text", "message"),
    [
        (DATA_RATE, "100 mb/s", "'100 mb/s' is ambiguous: write Mbit/s for bits or MB/s for bytes"),
        (DATA_RATE, "1 GBPS", "write Gbit/s for bits or GB/s for bytes"),
        (CLOCK, "1,200 MHz", "is ambiguous: write 1200 or 1.200"),
        (CLOCK, "400", "'400' has no unit; --x takes a clock rate such as"),
        (CLOCK, "1 200 MHz", "'1 200 MHz' is not a number and a unit"),
        (CLOCK, "50ms", "'50ms' is a time; --x takes a clock rate"),
        (TIME, "1 MBPS", "is a data rate"),
        (TIME, "5m", "has the unknown unit 'm'"),
        (DATA_RATE, "1GHz", "is a clock rate"),
        (DATA_RATE, "100M", "has the unknown unit 'M'"),
        (DATA_RATE, "10 MB", "is an amount of data"),
        (DATA_RATE, "0Mbps", "'0Mbps' is out of range; --x takes 1 bit/s to 100 Tbit/s"),
        (TIME, "-5ms", "out of range"),
        (CLOCK, "1e999Hz", "out of range"),
        (CLOCK, "1000 GHz", "out of range"),
        (CLOCK, "1.2.3GHz", "'1.2.3' is not a number"),
        (CLOCK, "nan", "is not a number and a unit"),
        (CLOCK, "", "is not a number and a unit"),
    ],
)
def test_an_ambiguous_or_senseless_quantity_is_refused_by_name(dimension, text, message):
    with pytest.raises(Error) as error:
        dimension.read("--x", [text])
    assert message in str(error.value)


def test_a_quantity_is_written_in_a_fitting_unit():
    shown = [CLOCK.show(hertz) for hertz in (0.5, 225e3, 999.7e6, 1.234e9, 2e12)]
    assert shown == ["0.5 Hz", "225 kHz", "1 GHz", "1.23 GHz", "2,000 GHz"]


def test_the_formulas_give_the_papers_clocks_from_its_throughput():
    cycles_a_byte = 8 * 400 / 41.61
    assert sizing.link_rate(cycles_a_byte, 400e6) == pytest.approx(41.61e6)
    assert sizing.clock_for_link(cycles_a_byte, 54e6) == pytest.approx(519e6, rel=1e-3)


@pytest.mark.parametrize("name", sizing.HANDSHAKES)
def test_a_handshake_has_only_kernels_of_the_suite_and_no_bit_serial_baseline(name):
    handshake = sizing.HANDSHAKES[name].with_client_authentication()
    steps = handshake.server + handshake.client
    assert set(steps) <= set(load_suite("public-key").kernels)
    for each in sizing.public_key_comparisons(steps, ["cx-1w"], [64]):
        assert each.baseline.kernel == each.extended.kernel + "-comb" * name.startswith("ec")


def figures(*argv):
    result = json.loads(crypto_ext("size", "--json", *argv).stdout)
    return {line["name"]: line for line in result["costs"] + result["answers"]}


def test_a_handshakes_answers_follow_from_benchs_cycles():
    rows = bench_rows(
        "--suite", "public-key", "--kernel", "rsa-encrypt,rsa-sign", "--mcpu", "cx-1w"
    )
    public, private = (row["cycles"] for row in rows)
    result = figures("--handshake", "rsa", "--client-auth", "--clock", "2", "GHz", "--latency=50ms")
    both = private + 2 * public
    assert result["server_handshakes_per_second"]["extended"] == pytest.approx(2e9 / both)
    assert result["client_clock_hz"]["extended"] == pytest.approx(20 * both)
    assert result["client_clock_hz"]["latency_seconds"] == 0.05


def test_a_links_clock_follows_from_ones_own_cipher_and_core(tmp_path):
    core = tmp_path / "my core.toml"
    core.write_text('version = 1\nbase = "cx-1w"\n[latency]\nalu = 2\n')
    setting = ["--mcpu", core, "--bytes", 256, "--xlen", 32]
    rows = bench_rows(
        "--suite", INPUTS / "xtea", "--suite", "kernels", "--kernel=xtea,md5", *setting
    )
    own = ["--suite", INPUTS / "xtea", "--cipher", "xtea", *setting, "--link", "10 MB/s"]
    result = figures(*own, "--hash", "md5")
    assert list(result) == ["record_cycles_per_byte", "link_clock_hz"]
    for side, field in (("baseline", "baseline_cycles"), ("extended", "cycles")):
        expected = 1e7 * sum(row[field] for row in rows) / 256
        assert result["link_clock_hz"][side] == pytest.approx(expected)

    table = crypto_ext("size", *own, "--hash", "none").stdout
    assert table.splitlines()[0].endswith("full against rotates, -O2 -mno-scalar-strict-align")
    assert "(xtea xtea, 256-byte records)" in table
    assert table.splitlines()[-1].startswith("clock for a link of 80 Mbit/s")
    assert table.endswith(CLOCK.show(1e7 * rows[0]["cycles"] / 256) + "\n")


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["--link", "100"], "'100' has no unit; --link takes a data rate"),
        (["--cipher", "sha1"], "unknown cipher 'sha1'; choose from aes128"),
        (["--hash", "des"], "unknown hash 'des'; choose from md5"),
        (["--handshake", "kyber"], "unknown handshake 'kyber'; choose from rsa, dh"),
        (["--suite", "zkn", "--cipher", "des"], "the suite zkn has no des and no sha1"),
        (["--ext", "pax,full"], "--ext takes one profile"),
        (["--mcpu", "cx-3w"], "unknown core 'cx-3w'"),
    ],
)
def test_a_bad_option_is_refused(argv, message):
    assert message in refusal("size", *argv)


def test_the_curves_gain_is_over_the_comb_method():
    server = figures("--latency", "1s")["server_clock_hz"]
    # Multiplying bit by bit would be more than 50 times as slow as clmul.
    assert 3 < server["baseline"] / server["extended"] < 10


def test_constant_time_leaves_the_baseline_alone():
    argv = ["--link=1Gbps", "--hash=none", "--bytes=64", "--json"]
    plain, constant = (
        json.loads(crypto_ext("size", *argv, *more).stdout)
        for more in ([], ["--cflags=-mcrypto-ext-constant-time"])
    )
    assert constant["answers"][0]["baseline"] == plain["answers"][0]["baseline"]
    assert constant["rows"][0]["flags"].endswith(" -mcrypto-ext-constant-time")
