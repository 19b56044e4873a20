"""What the explorers are built from. No part knows any analysis."""
