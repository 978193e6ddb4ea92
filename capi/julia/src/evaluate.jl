# What given bins keep, and how far that can be trusted.

const Count = Union{Integer,Nothing}
const EVALUATION_READS = (:criterion, :evaluate, :fractions, :yields, :dependent_component)

"""
    information(table, labels; n_bins=maximum(labels), options...) -> Report

The information that the labels keep: `retention`, `fisher_binned`, `fisher_unbinned` and
more. Takes the options of the topics `criterion` and `evaluate`.
"""
function information(rows::Rows, labels::AbstractVector; n_bins::Count=nothing,
                     options...)::Report
    bins, count = labels_and_count(labels, n_bins)
    return table_report(rows, given(options), (:criterion, :evaluate)) do table, set, out
        @checked sq_information_report(table::In, bins::Ptr{Int32}, length(bins)::Int64,
                                       count::Int32, set::In, out::Out)
    end
end

"""
    fractional_information(table, shares; options...) -> Report

As [`information`](@ref), for rows that are shared among bins. `shares` has one column per
bin, and each of its rows sums to 1.
"""
function fractional_information(rows::Rows, shares::AbstractMatrix; options...)::Report
    matrix = double_matrix(shares, "shares")
    (n_rows, n_bins), (down, across) = size(matrix), strides(matrix)
    return table_report(rows, given(options), (:criterion, :evaluate)) do table, set, out
        @checked sq_fractional_information_report(table::In, matrix::Ptr{Float64},
                                                  n_rows::Int64, n_bins::Int32, down::Int64,
                                                  across::Int64, set::In, out::Out)
    end
end

"""
    efficient_scores(table; interest, options...) -> Matrix{Float64}

One column for each parameter of `interest`: its score less the regression on the nuisance
scores. Takes the options of the topic `criterion`.
"""
function efficient_scores(rows::Rows; interest, options...)::Matrix{Float64}
    return with_table(rows, given(pairs((; interest, options...)))) do table, rest
        n_interest = interest isa Union{AbstractArray,Tuple} ? length(interest) : 1
        scores = Matrix{Float64}(undef, size(table, 1), n_interest)
        with_options(rest, (:table, :criterion)) do set
            @checked sq_efficient_scores(table.handle::In, set::In, scores::Strided{Float64})
        end
        scores
    end
end

"""
    retention_ci(table, labels; n_bins=maximum(labels), level=0.95, options...) -> Report

Intervals on the retention of labels that were not fitted to these rows: the jackknife in
`jackknife_lower` and `jackknife_upper`, and the delta method in `lower` and `upper`. Where
there is none, its ends are `missing` and its status says why. Takes the options of the
topic `criterion`.
"""
function retention_ci(rows::Rows, labels::AbstractVector; n_bins::Count=nothing,
                      level::Real=0.95, options...)::Report
    bins, count = labels_and_count(labels, n_bins)
    return table_report(rows, given(options), (:criterion,)) do table, set, out
        @checked sq_retention_ci(table::In, bins::Ptr{Int32}, length(bins)::Int64,
                                 count::Int32, level::Float64, set::In, out::Out)
    end
end

# Plain scores that come with a rule are of the kind that it was fitted on, by default.
like_rule(_, ::Rows, keywords::Keywords)::Keywords = keywords

function like_rule(rule::HasRule, ::AbstractVecOrMat, keywords::Keywords)::Keywords
    (; provenance, model, weight_kind) = rule_of(rule).report
    defaults = Keywords(:provenance => provenance, :model => model)
    haskey(keywords, :weights) && (defaults[:weight_kind] = weight_kind)
    return merge(defaults, keywords)
end

optional(table::Table)::Handle = table.handle
optional(::Nothing)::In = C_NULL

"""
    evaluate(rule, table; truth=nothing, level=0.95, options...) -> Report
    evaluate(table, labels; n_bins=maximum(labels), truth=nothing, level=0.95, options...)

The reports `information` and `interval` of bins on held-out rows. `truth` is a `Table` of
the same rows' true scores, with the same weights, and adds `delivered`,
`delivered_interval` and `gap`. Classes, with `fractions` or `yields` given here or by a
transform, add `class_information`. Takes the options of the topics `criterion` and
`evaluate`.
"""
function evaluate(rule::HasRule, rows::Rows; truth::Union{Table,Nothing}=nothing,
                  level::Real=0.95, options...)::Report
    handle, keywords = rule_of(rule).handle, like_rule(rule, rows, given(options))
    return table_report(rows, keywords, EVALUATION_READS) do table, set, out
        @checked sq_rule_evaluate(handle::In, table::In, optional(truth)::In, level::Float64,
                                  set::In, out::Out)
    end
end

function evaluate(rows::Rows, labels::AbstractVector; n_bins::Count=nothing,
                  truth::Union{Table,Nothing}=nothing, level::Real=0.95, options...)::Report
    bins, count = labels_and_count(labels, n_bins)
    return table_report(rows, given(options), EVALUATION_READS) do table, set, out
        @checked sq_labels_evaluate(table::In, bins::Ptr{Int32}, length(bins)::Int64,
                                    count::Int32, optional(truth)::In, level::Float64,
                                    set::In, out::Out)
    end
end

"""
    compare(rule_a, rule_b, table; level=0.95, options...) -> Report
    compare(table, labels_a, labels_b; n_bins_a, n_bins_b, level=0.95, options...)

A paired interval on the retention of A minus that of B, and a `verdict`. Takes the options
of the topic `criterion`.
"""
function compare(rule_a::HasRule, rule_b::HasRule, rows::Rows; level::Real=0.95,
                 options...)::Report
    a, b = rule_of(rule_a).handle, rule_of(rule_b).handle
    keywords = like_rule(rule_a, rows, given(options))
    return table_report(rows, keywords, (:criterion,)) do table, set, out
        @checked sq_rule_compare(a::In, b::In, table::In, level::Float64, set::In, out::Out)
    end
end

function compare(rows::Rows, labels_a::AbstractVector, labels_b::AbstractVector;
                 n_bins_a::Count=nothing, n_bins_b::Count=nothing, level::Real=0.95,
                 options...)::Report
    a, count_a = labels_and_count(labels_a, n_bins_a, "labels_a")
    b, count_b = labels_and_count(labels_b, n_bins_b, "labels_b")
    check_length(b, length(a), "labels_b")
    return table_report(rows, given(options), (:criterion,)) do table, set, out
        @checked sq_labels_compare(table::In, a::Ptr{Int32}, b::Ptr{Int32}, length(a)::Int64,
                                   count_a::Int32, count_b::Int32, level::Float64, set::In,
                                   out::Out)
    end
end

"""
    templates(table, labels; n_bins=maximum(labels), options...) -> Report

The bins x classes matrices `sum_weights`, `sum_squared_weights` and `counts`, and a
`pyhf_workspace`. Takes the options of the topic `templates`.
"""
function templates(rows::Rows, labels::AbstractVector; n_bins::Count=nothing,
                   options...)::Report
    bins, count = labels_and_count(labels, n_bins)
    return table_report(rows, given(options), (:templates,)) do table, set, out
        @checked sq_templates_report(table::In, bins::Ptr{Int32}, length(bins)::Int64,
                                     count::Int32, set::In, out::Out)
    end
end
