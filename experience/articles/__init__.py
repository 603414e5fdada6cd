"""A session becomes an article in one of two ways, which meet at one gate.

source ─▶ records, proofs ─┬─ protocol: chunks and cards, for the agent ─┬─▶ manuscript ─▶ checks ─▶ folder
                           └─ drafting: the evidence alone ──────────────┘
"""
