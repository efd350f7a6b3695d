"""What reviewers see and decide: posts, the queue, decisions, the audit trail, reprocessing and erasure."""
