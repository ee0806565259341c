unsigned lookup(const unsigned *table, unsigned x) {
  return table[x >> 8 & 255];
}
