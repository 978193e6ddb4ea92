# The ratio algebra, and observations from quadrature.

"""
    ratios_from_posteriors(posteriors, priors; options...) -> Matrix{Float64}

Density ratios `posteriors[i, k] / priors[k]`. `priors` are the classes' proportions in the
classifier's training sample, and sum to 1.
"""
function ratios_from_posteriors(posteriors::AbstractMatrix, priors::AbstractVector;
                                options...)::Matrix{Float64}
    n = size(posteriors, 2)
    shares = double_vector(priors, n, "priors")
    return map_rows(posteriors, "posteriors", n, given(options), ()) do matrix, set, ratios
        @checked sq_ratios_from_posteriors(matrix::Strided{Float64}, shares::Ptr{Float64},
                                           set::In, ratios::Filled)
    end
end

"""
    mixture_scores_from_ratios(ratios, fractions; dependent_component, options...)

The scores of a mixture's `fractions`, which sum to 1: one column for each class but the
`dependent_component`, which is the last by default.
"""
function mixture_scores_from_ratios(ratios::AbstractMatrix, fractions::AbstractVector;
                                    options...)::Matrix{Float64}
    n = size(ratios, 2)
    shares = double_vector(fractions, n, "fractions")
    reads = (:dependent_component, :input_names)
    return map_rows(ratios, "ratios", n - 1, given(options), reads) do matrix, set, scores
        @checked sq_mixture_scores_from_ratios(matrix::Strided{Float64},
                                               shares::Ptr{Float64}, set::In, scores::Filled)
    end
end

"""
    intensity_scores_from_ratios(ratios, yields; options...) -> Matrix{Float64}

The scores of each class's yield. With `transform_input=:components` the input may be signed.
"""
function intensity_scores_from_ratios(ratios::AbstractMatrix, yields::AbstractVector;
                                      options...)::Matrix{Float64}
    n = size(ratios, 2)
    sizes = double_vector(yields, n, "yields")
    reads = (:transform_input, :input_names)
    return map_rows(ratios, "ratios", n, given(options), reads) do matrix, set, scores
        @checked sq_intensity_scores_from_ratios(matrix::Strided{Float64},
                                                 sizes::Ptr{Float64}, set::In, scores::Filled)
    end
end

"""
    central_scores_from_posteriors(posteriors, priors, deltas; options...)

Scores from classifiers trained at each parameter minus and plus its element of `deltas`.
Each parameter has a (minus, plus) pair of columns, and a pair of `priors` that sums to 1.
"""
function central_scores_from_posteriors(posteriors::AbstractMatrix, priors::AbstractVector,
                                        deltas::AbstractVector; options...)::Matrix{Float64}
    shares = double_vector(priors, size(posteriors, 2), "priors")
    n = size(posteriors, 2) ÷ 2
    steps = double_vector(deltas, n, "deltas")
    reads = (:input_names,)
    return map_rows(posteriors, "posteriors", n, given(options), reads) do matrix, set, scores
        @checked sq_central_scores_from_posteriors(matrix::Strided{Float64},
                                                   shares::Ptr{Float64}, steps::Ptr{Float64},
                                                   set::In, scores::Filled)
    end
end

"""
    ratio_closure(ratios; weights=nothing, options...) -> Report

The weighted mean of each column of density ratios, with its standard error. Each is 1 if
the rows follow the ratios' denominator. Takes the options of the topic `table`.
"""
function ratio_closure(ratios::AbstractVecOrMat;
                       weights::Union{AbstractVector,Nothing}=nothing, options...)::Report
    keywords = number_classes!(given(options))
    matrix = double_matrix(ratios, "ratios", row_offset(keywords))
    masses = double_vector(weights, size(matrix, 1), "weights", row_offset(keywords))
    return new_report(keywords, (:table,)) do set, out
        @checked sq_ratio_closure(matrix::Strided{Float64}, masses::Ptr{Float64}, set::In,
                                  out::Out)
    end
end

"""
    quadrature([density,] lower, upper, order; options...) -> (; points, weights)

The tensor Gauss-Legendre rule on a box, with `order` points along each side and one row of
`points` for each. `density(point)` multiplies the point's weight. If `lower` and `upper`
are numbers, so is each point, and `points` is a vector.

```julia
(; points, weights) = quadrature(x -> exp(-x^2 / 2), -8, 8, 2000)
fit(points, 4; weights)
```
"""
function quadrature(density, lower::AbstractVector, upper::AbstractVector, order::Integer;
                    options...)::@NamedTuple{points::Matrix{Float64}, weights::Vector{Float64}}
    n_dimensions = length(lower)
    from = double_vector(lower, n_dimensions, "lower")
    to = double_vector(upper, n_dimensions, "upper")
    callback = density === nothing ? C_NULL : density_pointer()
    # A grid that cannot be counted is not allocated, and the library names its fault.
    count = 0 < float(order)^n_dimensions < typemax(Int) ? Int(order)^n_dimensions : 0
    points = Matrix{Float64}(undef, count, n_dimensions)
    weights = Vector{Float64}(undef, count)
    with_callbacks(given(options), (:batch_rows,), density) do set, user_data
        @checked sq_quadrature(from::Ptr{Float64}, to::Ptr{Float64}, n_dimensions::Int64,
                               order::Int64, callback::Ptr{Cvoid}, user_data::Ptr{Cvoid},
                               set::In, points::Ptr{Float64}, count::Int64, 1::Int64,
                               count::Int64, weights::Ptr{Float64})
    end
    return (; points, weights)
end

function quadrature(density, lower::Real, upper::Real, order::Integer;
                    options...)::@NamedTuple{points::Vector{Float64}, weights::Vector{Float64}}
    on_vectors = density === nothing ? nothing : density ∘ only
    (; points, weights) = quadrature(on_vectors, [lower], [upper], order; options...)
    return (; points=vec(points), weights)
end

quadrature(lower::Union{Real,AbstractVector}, upper::Union{Real,AbstractVector},
           order::Integer; options...)::NamedTuple =
    quadrature(nothing, lower, upper, order; options...)
