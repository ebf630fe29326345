-- The formats of the two databases keep in step.
SELECT 1;
