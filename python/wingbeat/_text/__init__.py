"""What messages, tables and pages share: phrases, templates and intervals."""
