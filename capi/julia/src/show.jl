# Results show their answer first, then their warnings, then the names of their fields.

figure(value::Real)::String = @sprintf("%.6g", value)
figure(::Missing)::String = "no value"

function interval_text(interval::Report)::String
    interval.status == "ok" ||
        return "$(figure(interval.estimate)), no interval ($(interval.status))"
    return "$(figure(interval.corrected_estimate)), $(figure(100 * interval.level))% interval \
            [$(figure(interval.lower)), $(figure(interval.upper))]"
end

basis_text(report::Report)::String = "criterion $(report.criterion), $(report.information_kind)"

# Any bins keep an intensity's total yield whole, which raises a mean over all directions. So
# a signal's own figure comes first.
has_signal(report::Report)::Bool =
    !isempty(report.signal_columns) && report.criterion != "profiled"

signal_text(kept::String)::String = "The signal keeps $kept, with the other parameters free"

function information_lines(report::Report)::Vector{String}
    lines = ["Retention $(figure(report.retention)) in $(report.n_bins) bins \
              ($(basis_text(report)))",
             "Retained fractions: " * join(figure.(report.retained_eigenvalues), ", ")]
    has_signal(report) && pushfirst!(lines, signal_text(figure(report.signal_retention)))
    haskey(report, :cuts) && !isempty(report.cuts) &&
        push!(lines, "Edges $(join(report.cuts, ", ")) in $(report.cut_variable). From low to \
                      high the bins are $(join(report.cut_bins, ", "))")
    return lines
end

function interval_lines(report::Report)::Vector{String}
    overall = "Retention $(interval_text(report)) ($(basis_text(report)))"
    has_signal(report) && !ismissing(report.signal) || return [overall]
    return [signal_text(interval_text(report.signal)), overall]
end

function evaluation_lines(report::Report)::Vector{String}
    lines = answer_lines(report.interval)
    for (name, title) in (:delivered_interval => "Delivered on the true scores",
                          :gap => "Reported minus delivered",
                          :class_information => "Information per unit weight, from classes")
        ismissing(report[name]) || push!(lines, "$title: $(interval_text(report[name]))")
    end
    return lines
end

comparison_lines(report::Report)::Vector{String} = [
    "A minus B: $(interval_text(report))",
    "A keeps $(figure(report.retention_a)) and B $(figure(report.retention_b)); verdict: \
     $(coalesce(report.verdict, "none")) ($(basis_text(report)))",
]

function entry_text(entry::Report)::String
    entry.status == "ok" || return "$(entry.status): $(entry.reason)"
    (; interval) = entry
    has_signal(interval) && !ismissing(interval.signal) || return interval_text(interval)
    return "signal $(interval_text(interval.signal)); overall $(figure(entry.retention))"
end

function sweep_lines(report::Report)::Vector{String}
    lines = map(report.entries) do entry
        codes = join(" ($(warning.code))" for warning in all_warnings(entry))
        "$(lpad(entry.n_bins, 5)) bins: $(entry_text(entry))$codes"
    end
    pushfirst!(lines, "Held-out retention ($(basis_text(report)))")
    ismissing(report.target_retention) && return lines
    smallest = coalesce(report.smallest_n_bins, "none of those tried")
    return ["Fewest bins that reach $(figure(report.target_retention)): $smallest"; lines]
end

# Each kind of report is known by a field. One of any other kind is shown whole.
function answer_lines(report::Report)::Vector{String}
    haskey(report, :validated) && return rebin_lines(report)
    haskey(report, :sigma_a) && return ratio_lines(report)
    haskey(report, :entries) && return sweep_lines(report)
    haskey(report, :delivered_interval) && return evaluation_lines(report)
    haskey(report, :verdict) && return comparison_lines(report)
    haskey(report, :retained_eigenvalues) && return information_lines(report)
    haskey(report, :n_observations) && return interval_lines(report)
    haskey(report, :jackknife_status) && return ["Estimate $(interval_text(report))"]
    return String[]
end

const LINE_WIDTH = 92

function field_line(name::Symbol, value)::String
    line = "$name: " * repr(value; context=(:compact => true, :limit => true))
    return length(line) <= LINE_WIDTH ? line : first(line, LINE_WIDTH - 1) * "…"
end

function show_report(io::IO, report::Report, answer::Vector{String})::Nothing
    whole = isempty(answer)
    lines = whole ? [field_line(pair...) for pair in pairs(report) if pair[1] !== :warnings] :
            answer
    for warning in all_warnings(report)
        push!(lines, "Warning ($(warning.code)): $(warning.text)")
    end
    whole || push!(lines, "Fields: " * join(keys(report), ", "))
    join(io, lines, "\n")
    return nothing
end

Base.show(io::IO, ::MIME"text/plain", report::Report) =
    show_report(io, report, answer_lines(report))

function Base.show(io::IO, report::Report)
    answer = answer_lines(report)
    lead = isempty(answer) ? field_line(first(pairs(report))...) * ", …" : first(answer)
    haskey(report, :code) && (lead = "$(report.code): $(report.text)")
    return print(io, "Report(", lead, ")")
end

function Base.show(io::IO, ::MIME"text/plain", partition::Partition)
    stable = partition.exchange_stable == 1 ? "exchange-stable" : "not exchange-stable"
    ending = "Fitted on $(length(partition.labels)) rows: $(partition.stop_reason), $stable. \
              For an interval, evaluate it on these rows or on others."
    return show_report(io, partition.report, [information_lines(partition.report); ending])
end

Base.show(io::IO, partition::Partition) =
    print(io, "Partition(", first(information_lines(partition.report)), ")")

function Base.show(io::IO, rule::Rule)
    (; n_columns, n_bins, kind, column_names, channel) = rule.report
    rows = isempty(channel) ? "" : ", only for rows of $channel"
    kind == "affine" ||
        return print(io, "Rule($(join(column_names, ", ")) to $n_bins bins, $kind$rows)")
    return print(io, "Rule($n_columns columns to $n_bins bins, $(basis_text(rule.report)))")
end

function Base.show(io::IO, transform::Transform)
    (; n_inputs, n_classes, transform_input, n_scores) = transform.report
    inputs = n_classes > n_inputs ? "the posterior of the second of two classes" :
             "$n_inputs columns of $transform_input"
    return print(io, "Transform($inputs to $n_scores scores)")
end

Base.show(io::IO, table::Table) = print(io, "Table(", join(size(table), " × "), ")")

Base.show(io::IO, accumulator::Accumulator) =
    print(io, "Accumulator(", accumulator.n_bins, " bins)")
