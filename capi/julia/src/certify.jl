"""
    certify_labels(table, labels; n_bins=maximum(labels), options...) -> Report

Whether moving one row can improve the labels (`exchange_stable`), and how far they are
from the geometry of an optimum. Takes `gain_tolerance` and the options of the topic
`criterion`.
"""
function certify_labels(rows::Rows, labels::AbstractVector; n_bins::Count=nothing,
                        options...)::Report
    bins, count = labels_and_count(labels, n_bins)
    reads = (:criterion, :gain_tolerance)
    return table_report(rows, given(options), reads) do table, set, out
        @checked sq_certify_labels(table::In, bins::Ptr{Int32}, length(bins)::Int64,
                                   count::Int32, set::In, out::Out)
    end
end

"""
    certify_ceiling(table, n_bins; interest, options...) -> Report

A `ceiling` on the profiled retention of any `n_bins` bins, for one parameter of `interest`.
Takes the options of the topic `criterion`.
"""
function certify_ceiling(rows::Rows, n_bins::Integer; options...)::Report
    return table_report(rows, given(options), (:criterion,)) do table, set, out
        @checked sq_certify_ceiling(table::In, n_bins::Int32, set::In, out::Out)
    end
end

"""
    certify_optimum(table, n_bins; options...) -> Report

The best `labels` of a small table, by branch and bound. If `max_nodes` runs out, `status`
says so and `gap` is what remains. Takes the options of the topics `criterion`, `fit` and
`certify`.
"""
function certify_optimum(rows::Rows, n_bins::Integer; options...)::Report
    return table_report(rows, given(options), (:criterion, :fit, :certify)) do table, set, out
        @checked sq_certify_optimum(table::In, n_bins::Int32, set::In, out::Out)
    end
end
