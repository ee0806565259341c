// Stands in for the file that test_instructions.py generates for steps.c.
extern uint64_t (*const forms[])(uint64_t, uint64_t);
