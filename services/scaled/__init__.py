"""Wires the Kafka runner to the store, for `replay --kafka`, `collect`, `worker` and `status`."""
