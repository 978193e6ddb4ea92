const FRACTIONS = [0.5, 0.3, 0.2]
const MEANS = [-1.6, 0.0, 1.9]
const SIGMAS = [0.8, 0.6, 0.9]

densities(x::Vector{Float64})::Matrix{Float64} = @. exp(-((x - MEANS') / SIGMAS')^2 / 2) / SIGMAS'

posteriors(x::Vector{Float64})::Matrix{Float64} =
    densities(x) .* FRACTIONS' ./ (densities(x) * FRACTIONS)

function exact_scores(x::Vector{Float64})::Matrix{Float64}
    f = densities(x)
    return (f[:, 1:2] .- f[:, 3]) ./ (f * FRACTIONS)
end

const N = 1000
const CLASSES = shuffle(Xoshiro(1), [fill(1, 500); fill(2, 300); fill(3, 200)])
const X = MEANS[CLASSES] + SIGMAS[CLASSES] .* randn(Xoshiro(2), N)
const SCORES = exact_scores(X)
const WEIGHTS = 0.5 .+ rand(Xoshiro(3), N)
const SLICES = [1 + count(<(x), (-1.0, 0.0, 1.0)) for x in X]
const TABLE = Table(SCORES; provenance=:exact, column_names=[:a, :b])
const PARTITION = fit(TABLE, 4)

# B from its definition. `shares` has one column per bin.
function binned(scores::Matrix{Float64}, shares::AbstractMatrix,
                weights::Vector{Float64})::Matrix{Float64}
    sums = shares' * (weights .* scores)
    return sums' * (sums ./ (shares' * weights))
end

function retention(scores::Matrix{Float64}, labels::AbstractVector,
                   weights::Vector{Float64}=ones(length(labels)))::Float64
    kept = binned(scores, Float64.(labels .== unique(labels)'), weights)
    return max(det(kept) / det(scores' * (weights .* scores)), 0)^(1 / size(scores, 2))
end

# Whether `call` fails with the status, and with each of `words` in its message.
function fails(call::Function, status::Symbol, words::String...)::Bool
    try
        call()
    catch failure
        failure isa ScoreQuantError || rethrow()
        failure.status === status && all(occursin(failure.message), words) || rethrow()
        return true
    end
    return false
end

shown(value)::String = repr(MIME"text/plain"(), value)
