from timed_assembly import measure, per_pass  # noqa: F401
