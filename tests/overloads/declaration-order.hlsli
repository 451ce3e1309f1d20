uint pick(float) { return 1; }
uint early() { return pick(1u); }
uint pick(uint) { return 2; }
uint late() { return pick(1u); }

static const uint Table[] = {10, 20, 30};
static const uint Count = sizeof(Table) / sizeof(uint);

// Nothing uses these, so they are never checked.
struct Unused { Missing field; };
void unused() { missing(); }
