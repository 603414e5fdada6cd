"""A session becomes an article in one of two ways, which meet at one gate.

source ─▶ records ─┬─ drafting: episodes, told by rule ───────┬─▶ manuscript ─▶ gate ─▶ shelf
                   └─ protocol: chunks, cards, by the agent ──┘
"""
