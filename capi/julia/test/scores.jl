@testset "ratio algebra" begin
    ratios = ratios_from_posteriors(posteriors(X), FRACTIONS)
    @test ratios ≈ posteriors(X) ./ FRACTIONS'
    @test mixture_scores_from_ratios(ratios, FRACTIONS) ≈ SCORES
    @test mixture_scores_from_ratios(ratios, FRACTIONS; dependent_component=1) ≈
          ratios[:, 2:3] .- ratios[:, 1]
    @test intensity_scores_from_ratios(ratios, [5, 6, 7]) ≈ ratios ./ (ratios * [5, 6, 7])
    @test central_scores_from_posteriors([0.2 0.8; 0.5 0.5], [0.5, 0.5], [0.25]) ≈
          [2log(4); 0;;]
    @test ratio_closure(ratios; weights=WEIGHTS).normalizers ≈ ratios' * WEIGHTS / sum(WEIGHTS)
    @test fails(() -> ratios_from_posteriors(ratios, [0.5, 0.5]), :invalid_argument, "priors")
end

@testset "transforms and providers" begin
    transform = Transform(3; priors=[5, 3, 2], fractions=FRACTIONS)
    @test transform(posteriors(X)) ≈ SCORES
    @test transform.report.dependent_component == 3
    table = Table(posteriors, transform, X; weights=WEIGHTS)
    @test table_rows(table) == (; scores=transform(posteriors(X)), weights=WEIGHTS)
    @test Report(table).information_kind == "supplied_score_surrogate"
    @test Transform(table).report == transform.report
    @test fails(() -> Transform(TABLE), :not_available)
    @test fails(() -> Table(x -> posteriors(x[2:end]), transform, X), :callback_failed, "999")
end

@testset "quadrature" begin
    (; points, weights) = quadrature(p -> p[1] * p[2]^2, [0, 1], [1, 3], 3; batch_rows=4)
    @test sum(weights) ≈ 13 / 3
    @test weights' * points ≈ [26 / 9 10]
    @test sum(quadrature(0, 2, 5).weights) ≈ 2
    (; points, weights) = quadrature(x -> exp(-x^2 / 2), -8, 8, 2000)
    @test fit(points, 2; weights).retention ≈ 2 / π atol = 1e-4
    @test_throws DomainError quadrature(sqrt, -1, 1, 4)
    @test fails(() -> quadrature(identity, -1, 1, 4), :invalid_data)
    @test fails(() -> quadrature(0, 1, 0), :invalid_argument, "order")
    @test fails(() -> quadrature(zeros(30), ones(30), 100), :limit_exceeded)
end
