"""What reviewers decide, and the audit trail."""
