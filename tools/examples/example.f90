program example  ! Four bins to measure the fractions of a mixture of three Gaussians.
  use scorequant
  implicit none
  double precision, parameter :: mean(3) = [-1.6d0, 0d0, 1.9d0], sd(3) = [0.8d0, 0.6d0, 0.9d0]
  double precision, allocatable :: x(:), densities(:, :), scores(:, :)
  type(sq_options) :: options; type(sq_table) :: table; type(sq_partition) :: partition
  type(sq_rule) :: rule; type(sq_report) :: report; integer :: unit, i, component
  open (newunit=unit, file='events.csv', status='old'); read (unit, *)
  allocate (x(4000)); read (unit, *) (x(i), component, i = 1, size(x))
  densities = reshape([(exp(-((x - mean(i)) / sd(i))**2 / 2) / sd(i), i = 1, 3)], [size(x), 3])
  call sq_mixture_scores_from_ratios(densities, [0.5d0, 0.3d0, 0.2d0], scores)
  call options%set('provenance', 'exact')
  call sq_table_create(scores, table, options=options)
  call sq_partition_create(table, 4, partition)
  call sq_partition_rule(partition, rule)
  call sq_rule_save(rule, 'rule.json')
  call sq_rule_evaluate(rule, table, 0.95d0, report)  ! Held-out rows would be fairer.
  print '(a, f8.6)', 'retention ', report%number('information.geometric_mean_retention')
  print '(a, 2f7.4)', '95% interval', report%number('interval.lower'), report%number('interval.upper')
end program
