! Transforms, and everything that calls back into Fortran.
module procedures
  use, intrinsic :: iso_fortran_env, only: int8
  use support, only: dp, check
  implicit none
  integer :: n_progress = 0, n_messages = 0
  logical :: give_up = .false.

contains

  pure function posteriors_of(x) result(posteriors)
    real(dp), intent(in) :: x(:, :)
    real(dp) :: posteriors(size(x, 1), 3)
    posteriors(:, 1) = 0.3_dp + 0.2_dp * x(:, 1)
    posteriors(:, 2) = 0.3_dp + 0.1_dp * x(:, 2)
    posteriors(:, 3) = 1 - posteriors(:, 1) - posteriors(:, 2)
  end function

  subroutine classify(observations, outputs, stat)
    real(dp), intent(in) :: observations(:, :)
    real(dp), intent(out) :: outputs(:, :)
    integer, intent(inout) :: stat
    outputs = posteriors_of(observations)
    if (give_up) stat = 7
  end subroutine

  subroutine x_times_y_squared(points, densities, stat)
    real(dp), intent(in) :: points(:, :)
    real(dp), intent(out) :: densities(:)
    integer, intent(inout) :: stat
    densities = points(:, 1) * points(:, 2)**2
    if (give_up) stat = 7
  end subroutine

  subroutine watch(stage, fraction, cancel)
    character(*), intent(in) :: stage
    real(dp), intent(in) :: fraction
    logical, intent(inout) :: cancel
    call check(len(stage) > 0 .and. fraction >= 0 .and. fraction <= 1, 'the progress')
    n_progress = n_progress + 1
    if (give_up) cancel = .true.
  end subroutine

  subroutine listen(level, message)
    integer, intent(in) :: level
    character(*), intent(in) :: message
    if (level > 0 .and. len(message) > 0) n_messages = n_messages + 1
  end subroutine

  ! As if every rank held the same rows.
  subroutine echo(send, receive, stat)
    integer(int8), intent(in), contiguous :: send(:)
    integer(int8), intent(out), contiguous :: receive(:, :)
    integer, intent(inout) :: stat
    receive = spread(send, 2, size(receive, 2))
    if (give_up) stat = 7
  end subroutine
end module

program callbacks_test
  use procedures
  use support
  implicit none
  real(dp), parameter :: priors(3) = [0.2_dp, 0.3_dp, 0.5_dp], fractions(3) = [0.5_dp, 0.3_dp, 0.2_dp]
  real(dp) :: observations(50, 2), posteriors(50, 3), ratios(50, 3), mixture_scores(50, 2)

  observations = spread_rows(50)
  posteriors = posteriors_of(observations)
  ratios = posteriors / spread(priors, 1, 50)
  mixture_scores = (ratios(:, :2) - spread(ratios(:, 3), 2, 2)) / spread(matmul(ratios, fractions), 2, 2)

  call array_to_array()
  call transforms_and_providers()
  call quadrature()
  call progress_and_log()
  call ranks()

contains

  subroutine array_to_array()
    real(dp), allocatable :: found(:, :), means(:)
    type(sq_report) :: report
    call sq_ratios_from_posteriors(posteriors, priors, found)
    call check(all(near(found, ratios)), 'ratios')
    call sq_mixture_scores_from_ratios(ratios, fractions, found)
    call check(all(near(found, mixture_scores)), 'mixture scores')
    call sq_intensity_scores_from_ratios(ratios, 9 * fractions, found)
    call check(all(near(found, ratios / spread(matmul(ratios, 9 * fractions), 2, 3))), 'intensity scores')
    call sq_central_scores_from_posteriors(reshape([0.2_dp, 0.5_dp, 0.8_dp, 0.5_dp], [2, 2]), &
      [0.5_dp, 0.5_dp], [0.1_dp], found)
    call check(all(near(found(:, 1), [5 * log(4.0_dp), 0.0_dp])), 'central scores')
    call sq_ratio_closure(ratios, report, posteriors(:, 1))
    call report%get('normalizers', means)
    call check(all(near(means, matmul(posteriors(:, 1), ratios) / sum(posteriors(:, 1)))), 'closure')
    call sq_ratios_from_posteriors(posteriors, priors(:2), found, stat=stat, errmsg=errmsg)
    call check_failure(SQ_INVALID_ARGUMENT, 'priors has size 2 but needs 3')
  end subroutine

  subroutine transforms_and_providers()
    type(sq_options) :: options
    type(sq_transform) :: transform, inherited
    type(sq_table) :: table
    type(sq_partition) :: partition
    type(sq_rule) :: rule
    type(sq_report) :: report
    real(dp), allocatable :: found(:, :)
    character(:), allocatable :: json
    call options%set('transform_input', 'posteriors')
    call options%set('priors', [2.0, 3.0, 5.0])
    call options%set('fractions', fractions)
    call options%set('batch_rows', 7)
    call sq_transform_create(3, transform, options)
    call sq_table_from_transform(transform, posteriors, table)
    call sq_table_rows(table, found)
    call check(all(near(found, mixture_scores)), 'a table from a transform')
    call sq_table_from_provider(transform, classify, observations, table, options=options)
    call sq_table_rows(table, found)
    call check(all(near(found, mixture_scores)), 'a table from a provider')
    call sq_table_transform(table, inherited)
    call sq_transform_apply(inherited, posteriors, found)
    call check(all(near(found, mixture_scores)), "the table's transform")

    call sq_partition_create(table, 3, partition)
    call sq_partition_rule(partition, rule)
    call sq_rule_to_json(rule, json)
    call sq_rule_from_json(json, rule)
    call sq_rule_transform(rule, inherited)
    call sq_transform_report(inherited, report)
    call check(near(report%number('dependent_component'), 3.0_dp), 'classes count from 1')

    give_up = .true.
    call sq_table_from_provider(transform, classify, observations, table, stat=stat, errmsg=errmsg)
    call check_failure(SQ_CALLBACK_FAILED, 'provider')
    give_up = .false.
  end subroutine

  subroutine quadrature()
    real(dp), parameter :: lower(2) = 0, upper(2) = [1, 3]
    real(dp), allocatable :: points(:, :), weights(:)
    call sq_quadrature(lower, upper, 3, points, weights)
    call check(size(points, 1) == 9 .and. near(dot_product(weights, points(:, 2)), 4.5_dp), 'integral of y')
    call sq_quadrature(lower, upper, 3, points, weights, x_times_y_squared)
    call check(near(sum(weights), 4.5_dp), 'integral of x y^2')
    call sq_quadrature(lower, upper, 0, points, weights, stat=stat, errmsg=errmsg)
    call check_failure(SQ_INVALID_ARGUMENT, 'order')
    call sq_quadrature(spread(0.0_dp, 1, 70), spread(1.0_dp, 1, 70), 2, points, weights, &
      stat=stat, errmsg=errmsg)
    call check_failure(SQ_LIMIT_EXCEEDED, 'overflows')
  end subroutine

  subroutine progress_and_log()
    type(sq_options) :: options
    type(sq_table) :: table
    type(sq_partition) :: partition
    call sq_table_create(observations, table)
    call options%set_progress(watch)
    call options%set_log(listen)
    call sq_partition_create(table, 3, partition, options)
    call check(n_progress > 0 .and. n_messages > 0, 'both were called')
    give_up = .true.
    call sq_partition_create(table, 3, partition, options, stat, errmsg)
    call check_failure(SQ_CANCELLED, 'cancel')
    call options%set_progress()
    call options%set_log()
    n_messages = 0
    call sq_partition_create(table, 3, partition, options)
    call check(n_messages == 0, 'both were removed')
    give_up = .false.
  end subroutine

  subroutine ranks()
    type(sq_options) :: options
    type(sq_table) :: table
    type(sq_report) :: report
    call options%set_ranks(1, 3, echo)
    call sq_table_create(six_rows, table, options=options)
    call options%free()
    call sq_information_report(table, six_labels, 3, report)
    call check(near(report%number('retention'), six_retention), 'three copies of the rows')
    call sq_table_report(table, report)
    call check(near(report%number('n_rows'), 18.0_dp), 'the rows of all ranks')
  end subroutine
end program
