#include <scorequant.h>
#include <stdio.h>

int main(void) {
  const double scores[] = {1, 0, 1.2, 0.2, -1, 1, -1.2, 0.8, 0, -1, 0, -1};
  sq_table* table = NULL;
  sq_partition* bins = NULL;
  sq_report* report = NULL;
  sq_error error;
  double kept = 0;
  /* Six events with two scores each, in three bins. */
  if (sq_table_create(scores, 6, 2, 2, 1, NULL, NULL, &table, &error) ||
      sq_partition_create(table, 3, NULL, &bins, &error) ||
      sq_partition_report(bins, &report, &error) ||
      sq_report_double(report, "geometric_mean_retention", &kept, &error)) {
    fprintf(stderr, "%s\n", error.message);
  } else {
    printf("retention %f\n", kept);
  }
  sq_report_destroy(report);
  sq_partition_destroy(bins);
  sq_table_destroy(table);
  return error.status;
}
