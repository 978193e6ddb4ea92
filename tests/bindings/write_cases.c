/* Writes the rows and probes of shared_rules_test.sh. */
#include <math.h>
#include <scorequant.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N_ROWS 500

static void Write(const char* path, const void* data, size_t n_bytes) {
  FILE* file = fopen(path, "wb");
  if (file == NULL) abort();
  if (fwrite(data, 1, n_bytes, file) != n_bytes || fclose(file) != 0) abort();
}

static int32_t BinOf(const sq_rule* rule, const double* row) {
  int32_t bin = 0;
  if (sq_rule_predict(rule, row, 1, 2, 2, 1, NULL, &bin, NULL)) abort();
  return bin;
}

/* Bisects until two rows in different bins differ only in their last bits. */
static void CloseIn(const sq_rule* rule, double* first, double* second) {
  for (int step = 0; step < 80; ++step) {
    const double middle[] = {(first[0] + second[0]) / 2,
                             (first[1] + second[1]) / 2};
    memcpy(BinOf(rule, middle) == BinOf(rule, first) ? first : second, middle,
           sizeof middle);
  }
}

int main(void) {
  static double rows[N_ROWS][2];
  static double probes[N_ROWS][2];
  const double neighbours[] = {1, 1 + 0x1p-23};
  sq_table* table = NULL;
  sq_partition* partition = NULL;
  sq_rule* rule = NULL;
  size_t n_probes = 0;

  for (int i = 0; i < N_ROWS; ++i) {
    rows[i][0] = sin(1.7 * i);
    rows[i][1] = 1e-3 * (cos(0.61 * i) + rows[i][0]);
  }
  if (sq_table_create(*rows, N_ROWS, 2, 2, 1, NULL, NULL, &table, NULL) ||
      sq_partition_create(table, 5, NULL, &partition, NULL) ||
      sq_partition_rule(partition, &rule, NULL)) {
    abort();
  }
  for (int i = 0; i < N_ROWS; i += 2) {
    if (BinOf(rule, rows[i]) == BinOf(rule, rows[i + 1])) continue;
    memcpy(probes + n_probes, rows + i, 2 * sizeof *rows);
    CloseIn(rule, probes[n_probes], probes[n_probes + 1]);
    n_probes += 2;
  }
  Write("plane.rows", rows, sizeof rows);
  Write("plane.probes", probes, n_probes * sizeof *probes);
  Write("neighbours.rows", neighbours, sizeof neighbours);
  Write("neighbours.probes", neighbours, sizeof neighbours);

  sq_rule_destroy(rule);
  sq_partition_destroy(partition);
  sq_table_destroy(table);
  return 0;
}
