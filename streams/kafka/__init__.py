"""The runner for Kafka: kafka-python produces, and Faust workers consume. It needs the `kafka` extra."""
