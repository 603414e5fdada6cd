-- The parts of an agent's suggestion, on the line of the audit trail whose reason puts it in words.
ALTER TABLE changes ADD COLUMN suggestion TEXT;
