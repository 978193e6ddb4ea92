# Designs and merged workspaces show their errors, their bins and the baselines.

short(value::Real)::String = @sprintf("%.4g", value)

with_error(value::Real, error::Real)::String =
    error > 0 ? "$(short(value)) ± $(@sprintf("%.2g", error))" : short(value)

# Columns of text, each under its heading and as wide as its longest entry.
function aligned(columns::Pair{String,Vector{String}}...)::Vector{String}
    padded = map(columns) do (heading, cells)
        rpad.([heading; cells], maximum(textwidth, [heading; cells]))
    end
    return [rstrip("  " * join(row, "  ")) for row in zip(padded...)]
end

function baseline_lines(report::Report)::Vector{String}
    (; baselines) = report
    isempty(baselines) && return String[]
    errors = ("error on $name" => [short(baseline.sigma[index]) for baseline in baselines]
              for (index, name) in enumerate(report.interest))
    return aligned("baseline" => [baseline.name for baseline in baselines],
                   "bins" => [string(baseline.n_bins) for baseline in baselines], errors...,
                   "meets the floors" => [baseline.meets_floors == 1 ? "yes" : "no"
                                          for baseline in baselines])
end

function error_lines(report::Report)::Vector{String}
    return map(report.interest, report.sigma, report.sigma_error,
               report.sigma_in_sample) do name, sigma, error, in_sample
        report.resamples == 0 ? "In-sample error on $name: $(short(sigma))" :
        "Expected error on $name: $(with_error(sigma, error)) ($(short(in_sample)) in sample)"
    end
end

function design_lines(report::Report)::Vector{String}
    bins = aligned("bin" => string.(reduce(vcat, 1:channel.n_bins for channel in report.channels)),
                   "holds" => report.conditions,
                   "signal" => short.(report.signal), "background" => short.(report.background))
    reach = ["Significance $(short(significance)) sigma, and $name < $(short(limit)) at 95% CL"
             for (name, significance, limit) in zip(report.interest, report.significance, report.limit)
             if isfinite(significance + limit)]
    samples = aligned("sample" => [sample.name for sample in report.samples],
                      "events" => short.(vec(sum(report.yields; dims=1))),
                      "rows" => string.(report.sample_rows))
    return [error_lines(report); reach; samples; bins; baseline_lines(report)]
end

function rebin_lines(report::Report)::Vector{String}
    errors = map(report.interest, report.sigma) do name, sigma
        report.validated == 1 ? "Error on $name, on the validation workspace: $(short(sigma))" :
        "In-sample error on $name: $(short(sigma))"
    end
    (; channels) = report
    bins = aligned("channel" => [channel.name for channel in channels],
                   "bins" => ["$(channel.n_bins) of $(channel.n_original_bins)"
                              for channel in channels],
                   "starts" => [join(channel.starts, ", ") for channel in channels])
    return [errors; bins; baseline_lines(report)]
end

function ratio_lines(report::Report)::Vector{String}
    (; ratio, ratio_error, sigma_a, sigma_b) = report
    ratios = map(ratio, ratio_error, sigma_a, sigma_b) do value, error, a, b
        "A's error over B's: $(with_error(value, error)) ($(short(a)) against $(short(b)))"
    end
    return [ratios; "Verdict: $(report.verdict)"]
end

Base.show(io::IO, ::MIME"text/plain", found::Design) =
    show_report(io, found.report, design_lines(found.report))

Base.show(io::IO, found::Design) =
    print(io, "Design(", found.n_bins, " bins. ", first(error_lines(found.report)), ")")

Base.show(io::IO, sums::Sums) =
    print(io, "Sums(sources ", join((source.name for source in sums.report.sources), ", "), ")")
