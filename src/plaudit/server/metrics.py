"""What /metrics reports."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("plaudit_requests", "Requests answered.", ["route", "status"], registry=registry)
        self.seconds = Histogram("plaudit_request_seconds", "Time taken to answer.", ["route"], registry=registry)
        self.texts = Counter("plaudit_texts", "Texts analyzed, by result status.", ["status"], registry=registry)
        self.queued = Gauge("plaudit_queued_texts", "Texts waiting or being analyzed.", registry=registry)
        self.batches = Histogram(
            "plaudit_batch_texts", "Texts in a batch.", buckets=[2**power for power in range(10)], registry=registry
        )
