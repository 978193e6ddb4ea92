# A peak on a falling background, with a shifted copy of the feature.
function simulated_events(n::Int)::NamedTuple
    random = Xoshiro(4)
    process = rand(random, [:higgs, :higgs, :top, :top, :top, :other], n)
    higgs = process .== :higgs
    x = ifelse.(higgs, 2 .+ randn(random, n) / 2, randexp(random, n))
    return (; process, x, x_up=1.05x, y=higgs + randn(random, n),
            w=ifelse.(higgs, 0.05, 0.5) .* (0.5 .+ rand(random, n)))
end

const EVENTS = simulated_events(3000)
const MU = (name=:mu, type=:normfactor, samples=:higgs)

rows_of(rows)::NamedTuple = map(column -> column[rows], EVENTS)

search_of(data, modifiers...)::NamedTuple =
    (sample=[(; name, data, where=(process=name,), weight=:w) for name in (:higgs, :top)],
     modifier=[MU, modifiers...])

bins_of(x::Vector{Float64}, edges::Vector{Float64})::Vector{Int} =
    [1 + count(<=(value), edges) for value in x]

# Bins x samples: the sums of the weights' given power.
sums_by_bin(bins::AbstractVector, power::Int=1)::Matrix{Float64} =
    [sum(EVENTS.w[(bins .== bin) .& (EVENTS.process .== name)] .^ power)
     for bin in 1:maximum(bins), name in (:higgs, :top)]

# The error on mu from the Fisher matrix. A bin's variance is its yield plus the simulation's
# variance. `shift` is a constrained parameter's effect on the bins.
function sigma_of(bins::AbstractVector, shift=zeros(maximum(bins)))::Float64
    yields = sums_by_bin(bins)
    slopes = [yields[:, 1] shift] ./ sqrt.(sum(yields + sums_by_bin(bins, 2); dims=2))
    return sqrt(inv(slopes' * slopes + Diagonal([0, 1]))[1, 1])
end

const FOUND = design(search_of(EVENTS), 5; on=:x)
const BINS = bins_of(EVENTS.x, only(FOUND.edges))

# Has its columns as properties, as a DataFrame does.
struct Frame
    y::Vector{Float64}
    X::Vector{Union{Float64,Missing}}
end

@testset "a design's yields, error and rule are those of its edges" begin
    @test FOUND.yields ≈ sums_by_bin(BINS)
    @test only(FOUND.sigma_in_sample) ≈ sigma_of(BINS) rtol = 1e-6
    @test occursin("\"higgs\"", FOUND.workspace)
    for rows in (EVENTS, EVENTS.x, Dict("x" => EVENTS.x), Frame(EVENTS.y, EVENTS.x),
                 [(; x) for x in EVENTS.x])
        @test predict(FOUND, rows) == BINS
    end
    @test predict(rule_from_json(rule_to_json(FOUND)), EVENTS) == BINS
    sent = deserialize(IOBuffer(sprint(serialize, FOUND)))
    @test predict(sent, EVENTS) == BINS && sent.workspace == FOUND.workspace
    @test fails(() -> predict(FOUND, (; EVENTS.y)), :unknown_name, "no column 'x'")
    @test fails(() -> predict(FOUND, Frame([1, 2], [1, missing])), :invalid_data, "row 2")
    @test occursin(r"^Expected error on mu: .*background.*flat_signal"s, shown(FOUND))
    @test occursin("x to 5 bins", repr(FOUND.rule))
end

@testset "given edges, with variations by column or by table" begin
    edges = [1, 1.5, 2.25]
    bins = bins_of(EVENTS.x, edges)
    shift = (sums_by_bin(bins_of(EVENTS.x_up, edges)) - sums_by_bin(bins))[:, 2]
    for up in ((columns=(x=:x_up,),), Dict("data" => (; EVENTS..., x=EVENTS.x_up)))
        jes = Dict("name" => "jes", "type" => "histosys", "samples" => ["top"], "up" => up)
        judged = design(search_of(EVENTS, jes); on=:x, edges)
        @test only(judged.sigma_in_sample) ≈ sigma_of(bins, shift) rtol = 1e-6
    end
    coarse = design(search_of(EVENTS); on=:x, edges=[1])
    @test compare(FOUND, coarse).ratio ≈ FOUND.sigma ./ coarse.sigma
    @test startswith(shown(compare(FOUND, coarse)), "A's error over B's: 0.")
end

@testset "the short form takes classes as names or numbers" begin
    two = rows_of(EVENTS.process .!= :other)
    for (label, signal_class) in ((two.process, :higgs), (Int.(two.process .== :higgs), 1))
        found = design((; two..., label); on=:x, class=:label, signal_class, weight=:w, FOUND.edges)
        @test found.sigma_in_sample ≈ FOUND.sigma_in_sample
    end
end

@testset "batches, merged sums and histograms give the same design" begin
    sums = add!(Sums(search_of(rows_of(1:500)); on=:x), :higgs, rows_of(501:1000))
    merge!(sums, Sums(search_of(rows_of(1001:2000)); on=:x))
    merge!(sums, sums_to_bytes(Sums(search_of(rows_of(2001:3000)); on=:x)))
    @test design(sums, 5).edges == FOUND.edges
    @test design(sums, 5).sigma ≈ FOUND.sigma

    inner = only(FOUND.edges)
    histogram(j) = (edges=[-Inf; inner; Inf], yields=FOUND.yields[:, j],
                    variances=FOUND.yield_errors[:, j] .^ 2)
    sums = Sums((sample=[(name=:higgs, histogram=histogram(1)), (name=:top,)], modifier=MU);
                on=:x, exact_edges=inner)
    add!(sums, :top; histogram(2)...)
    @test design(sums; edges=inner, resamples=0).sigma ≈ FOUND.sigma_in_sample
    @test fails(() -> add!(sums, :top; edges=1:3, yields=1:3), :invalid_argument, "needs 4")
    @test fails(() -> add!(sums, :tpo, EVENTS), :unknown_name, "did you mean 'top'")
end

is_design_of(found::Design, bins::AbstractVector)::Bool =
    found.yields ≈ sums_by_bin(bins) &&
    isapprox(only(found.sigma_in_sample), sigma_of(bins); rtol=1e-6)

@testset "grids, trees and cells" begin
    grid = design(search_of(EVENTS), 6; on=[:x, :y])
    across, down = bins_of.((EVENTS.x, EVENTS.y), grid.edges)
    bins = (across .- 1) * (length(grid.edges[2]) + 1) + down
    @test predict(grid, (; EVENTS.y, EVENTS.x)) == bins
    @test is_design_of(grid, bins)
    @test occursin(grid.conditions[2], shown(grid))

    tree = design(search_of(EVENTS), 5; on=[:x, :y], shape=:tree)
    bins = [only(findall(vec(all(tree.lower .<= [x y] .< tree.upper; dims=2))))
            for (x, y) in zip(EVENTS.x, EVENTS.y)]
    @test predict(tree, EVENTS) == bins
    @test is_design_of(tree, bins)
    @test is_design_of(design(search_of(EVENTS); rule=rule_from_json(rule_to_json(tree))), bins)

    p_higgs = @. 1 / (1 + exp(-EVENTS.y))
    p_top = @. (1 - p_higgs) / (1 + exp(EVENTS.x))
    rows = (; EVENTS..., p_higgs, p_top, p_other=1 .- p_higgs - p_top)
    cells = design(search_of(rows), 4; on=[:p_higgs, :p_top, :p_other], shape=:cells)
    @test is_design_of(cells, predict(cells, rows))
end

@testset "a given grid and a cut" begin
    grid = design(search_of(EVENTS); on=[:x, :y], edges=[[1], [0]])
    @test is_design_of(grid, 2 .* (EVENTS.x .>= 1) .+ (EVENTS.y .>= 0) .+ 1)
    @test occursin(r"Significance .*sample +events"s, shown(grid))
    cut(y) = design((; search_of(EVENTS)..., channel=[(name=:SR, where=(; y))]); on=:x, edges=[1])
    @test cut((min=0,)).background ≈ grid.background[[2, 4]]
    @test fails(() -> cut((0, 3)), :invalid_argument, "min=0, max=3")
end

@testset "thinned rows are read a second time" begin
    thinned = design(search_of(EVENTS), 4; on=[:x, :y], kept_rows=1000)
    @test thinned.searched_share < 1
    @test is_design_of(thinned, predict(thinned, EVENTS))
    sums = Sums(search_of(EVENTS); on=[:x, :y], kept_rows=1000)
    @test fails(() -> design(sums, 4), :not_available, "refill")
    @test design(sums, 4; refill=again -> add!(again, :higgs, EVENTS)).sigma == thinned.sigma
end

@testset "each channel has its bins and its rule" begin
    control = EVENTS.y .< 0
    regions = (; search_of((; EVENTS..., control))...,
               channel=[(name=:SR, where=(control=false,), on=:x, bins=3),
                        (name=:CR, where=(control=true,), on=:y, edges=[-1])])
    both = design(regions)
    signal = first(both.channels)
    inside = bins_of(EVENTS.x, only(signal.edges))
    bins = ifelse.(control, signal.n_bins .+ bins_of(EVENTS.y, [-1.0]), inside)
    @test is_design_of(both, bins)
    @test predict(both, EVENTS; channel=:SR) == inside
    @test fails(() -> both.rule, :invalid_argument, "CR, SR")
    @test occursin(r"2 +CR: y >= -1", shown(both))
    @test is_design_of(design(regions; rule=both), bins)
end

@testset "mistakes in an analysis are named" begin
    refused(analysis, words...) = fails(() -> design(analysis; on=:x), words...)
    with_top(top) = (sample=[search_of(EVENTS).sample[1], (; name=:top, top...)], modifier=MU)
    @test fails(() -> design(search_of(EVENTS); on=:xup), :unknown_name, "did you mean 'x_up'")
    @test refused(search_of(EVENTS, (nmae=:a,)), :unknown_name, "did you mean 'modifier.name'")
    @test refused(with_top((files="top.csv",)), :invalid_argument, "'top.csv' has no rows")
    @test refused(with_top((data=(x=[1, missing],),)), :invalid_data, "row 2 of 'top'")
    @test refused(with_top((data=(x=1:3, w=1:2), weight=:w)), :invalid_argument, "column 'w'")
    @test refused(with_top((data=[1.0, 2.0],)), :wrong_type, "named columns")
    of_kinds(kind) = with_top((data=(; x=1:3, kind), where=(kind="1",)))
    @test design(of_kinds(["1", "1.0 ", "2"]); on=:x, edges=[]).background == [2]
    @test refused(of_kinds(["1", missing, "2"]), :invalid_data, "row 2 of 'top'")
    unnamed = with_top((data=(x=1:99, weight=fill(2, 99)),))
    @test refused(unnamed, :invalid_argument, "looks like weights")
    @test design(unnamed; on=:x, edges=[], unweighted=true).background == [99]
    @test fails(() -> design(search_of(EVENTS), 3; on=:x, edges=[1]), :invalid_argument, "only one")
end

workspace_of(signal::Vector{Int}, background::Vector{Int})::String = """
    {"channels": [{"name": "SR", "samples": [
      {"name": "s", "data": $signal,
       "modifiers": [{"name": "mu", "type": "normfactor", "data": null}]},
      {"name": "b", "data": $background, "modifiers": []}]}],
     "observations": [{"name": "SR", "data": $background}],
     "measurements": [{"name": "m", "config": {"poi": "mu", "parameters": []}}],
     "version": "1.0.0"}"""

@testset "rebin finds the best merging, and counts bins from 1" begin
    s, b = [1, 2, 4, 9, 8], [90, 50, 30, 12, 5]
    sigma(start, b) = sum(sum(s[k])^2 / sum(s[k] + b[k]) for k in (1:(start - 1), start:5))^-0.5
    best = argmin(start -> sigma(start, b), 2:5)
    merged = rebin(workspace_of(s, b), 2; smoothing=0, validation=workspace_of(s, 2b))
    @test merged.starts.SR == [1, best]
    @test [merged.sigma_in_sample; merged.sigma] ≈ [sigma(best, b), sigma(best, 2b)] rtol = 1e-6
    @test occursin(r"validation workspace.*SR +2 of 5"s, shown(merged))
    path = tempname()
    write(path, merged.workspace)
    @test only(rebin(path, 2).channels).n_original_bins == 2
end
