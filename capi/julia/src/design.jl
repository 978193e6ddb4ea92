"""
    Design

The result of [`design`](@ref). `rule` gives new rows their bins, `workspace` is the fit's
model as pyhf's JSON, and the fields of `report` can be read from the design too. Among them
are `sigma`, the expected error of each parameter of interest, and `edges`, with the inner
edges of each feature.

With several channels there is no single `rule`, and `rules` has one under each channel's name.
"""
struct Design
    handle::Handle
    rules::Dict{String,Rule}
    workspace::Union{String,ScoreQuantError}  # Why there is none, if a bin is empty.
    report::Report
end

function Base.getproperty(found::Design, name::Symbol)
    name === :rule && return channel_rule(found, nothing)
    hasfield(Design, name) || return getfield(found, :report)[name]
    value = getfield(found, name)
    return value isa ScoreQuantError ? throw(value) : value
end

Base.propertynames(found::Design)::Vector{Symbol} =
    [:rule, :rules, :workspace, :report, keys(found.report)...]
Base.broadcastable(found::Design) = Ref(found)

all_warnings(found::Design)::Vector{Report} = all_warnings(found.report)
field_descriptions(found::Design)::Vector{Pair{Symbol,String}} = field_descriptions(found.report)

function channel_rule(found::Design, channel::Union{Name,Nothing})::Rule
    channel === nothing && length(found.rules) == 1 && return only(values(found.rules))
    name = String(something(channel, ""))
    haskey(found.rules, name) ||
        fail(:invalid_argument, "name one of the design's channels, each of which has its own \
                                 rule: ", join(sort!(collect(keys(found.rules))), ", "))
    return found.rules[name]
end

"""
    predict(design, columns; channel=nothing, options...) -> Vector{Int32}

The bin of each row. With several channels, name one and give only its rows.
"""
predict(found::Design, rows; channel::Union{Name,Nothing}=nothing, options...)::Vector{Int32} =
    predict(channel_rule(found, channel), rows; options...)

save_rule(found::Design, path::AbstractString)::Nothing = save_rule(found.rule, path)
rule_to_json(found::Design)::String = rule_to_json(found.rule)
export_rule(found::Design, name::Name)::String = export_rule(found.rule, name)

# The library pads the rows of `edges` with NaN, where Julia can have vectors of any length.
function unpad_edges!(report::Report)::Report
    for (index, (name, value)) in enumerate(zip(keys(report), values(report)))
        value isa Report && unpad_edges!(value)
        value isa Vector{Report} && foreach(unpad_edges!, value)
        name === :edges && value isa Matrix || continue
        values(report)[index] = Vector{Float64}[filter(!isnan, row) for row in eachrow(value)]
    end
    return report
end

function design_rule(handle::Handle, channel::String, alone::Bool)::Rule
    rule = Handle(:sq_rule_destroy)
    if alone
        @checked sq_design_rule(handle::In, rule::Out)
    else
        @checked sq_design_channel_rule(handle::In, channel::Cstring, rule::Out)
    end
    return described_rule(rule)
end

function described_design(handle::Handle)::Design
    report = unpad_edges!(new_report(out -> @checked sq_design_report(handle::In, out::Out)))
    workspace = catching(:not_available) do
        text = Ref{Cstring}()
        @checked sq_design_workspace(handle::In, text::Ref{Cstring})
        GC.@preserve handle unsafe_string(text[])
    end
    rules = Dict(channel.name => design_rule(handle, channel.name, length(report.channels) == 1)
                 for channel in report.channels)
    return Design(handle, rules, workspace, report)
end

function start_design(sums::Sums, n_bins::Count, edges::Union{Vector{Float64},Nothing},
                      rules::Union{Vector{Rule},Nothing}, keywords::Keywords)::Handle
    count(!isnothing, (n_bins, edges, rules)) > 1 &&
        fail(:invalid_argument, "give only one of n_bins, edges and rule")
    handle = Handle(:sq_design_destroy)
    with_options(keywords, DESIGN_READS) do set
        if edges !== nothing
            @checked sq_design_from_edges(sums.handle::In, edges::Ptr{Float64},
                                          length(edges)::Int64, set::In, handle::Out)
        elseif rules !== nothing
            pointers = In[Base.unsafe_convert(In, rule.handle) for rule in rules]
            GC.@preserve rules @checked sq_design_from_rule(sums.handle::In, pointers::Ptr{In},
                                                            length(rules)::Int64, set::In,
                                                            handle::Out)
        else
            @checked sq_design_create(sums.handle::In, something(n_bins, 0)::Int32, set::In,
                                      handle::Out)
        end
    end
    return handle
end

# `refill(sums)` adds all rows again, for each pass that the design asks for.
function finish_design(@nospecialize(refill), handle::Handle, first_pass::Sums,
                       keywords::Keywords)::Design
    sums = Sums(Handle(:sq_sums_destroy), first_pass.report)
    @checked sq_design_next_pass(handle::In, sums.handle::Out)
    sums.handle.slot[] == C_NULL && return described_design(handle)
    resumed = Handle(:sq_design_destroy)
    closing(sums) do _
        refill === nothing &&
            fail(:not_available, "this design needs a second pass over the rows; give refill, or \
                                  make the sums with more kept_rows, or with exact_edges")
        refill(sums)
        with_options(keywords, DESIGN_READS) do set
            @checked sq_design_resume(handle::In, sums.handle::In, set::In, resumed::Out)
        end
    end
    close(handle)
    return finish_design(refill, resumed, first_pass, keywords)
end

given_rules(::Nothing)::Nothing = nothing
given_rules(rule)::Vector{Rule} = rules_of(rule)
given_rules(rules::Union{AbstractVector,Tuple})::Vector{Rule} =
    Rule[rule for entry in rules for rule in given_rules(entry)]
given_rules(found::Design)::Vector{Rule} =
    Rule[found.rules[channel.name] for channel in found.channels if channel.fixed == 0]

# A grid's lists get a NaN between them, as the library takes them.
inner_edges(::Nothing)::Nothing = nothing
function inner_edges(edges)::Vector{Float64}
    inner = double_vector(edges, length(edges), "edges")
    return any(isnan, inner) ? fail(:invalid_argument, "edges must be finite") : inner
end
inner_edges(lists::AbstractVector{<:AbstractVector})::Vector{Float64} =
    reduce((before, own) -> [before; NaN; own], map(inner_edges, lists))

"""
    design(analysis[, n_bins]; on, options...) -> Design
    design(analysis; edges, on, options...)
    design(analysis; rule, options...)
    design(sums::Sums, ...; refill=nothing)

Find at most `n_bins` bins in the features `on` that give the smallest error in a template
fit. Without `n_bins` it chooses how many. With `edges` or `rule` it judges those bins.
For a grid, `edges` has a vector for each feature.
`rule` is a `Rule`, a vector with one for each channel, or an earlier `Design`.

`analysis` is a named tuple or a dictionary with the keys of the command's analysis file. In
place of `files`, `data` holds a table with named columns, or `histogram` holds `edges`, `yields`
and `variances`. With the keyword `class` it is a table, in which that column tells the samples
apart, and each signal gets a free factor.

Takes the options of the topic `design`, such as `shape`, the floors
and `channel_name`.

[`Sums`](@ref) of more than `kept_rows` rows on several features need a second pass, and so may
a given rule. `refill(empty_sums)` must then add all the rows again.

```julia
design((sample=[(name=:signal, data=signal, weight=:w), (name=:top, data=top, weight=:w)],
        modifier=[(name=:mu, type=:normfactor, samples=:signal)]), 10; on=:bdt)
design(events, 10; on=:bdt, class=:process, signal_class=:higgs, weight=:w)
```
"""
function design(@nospecialize(analysis), n_bins::Count=nothing; edges=nothing, rule=nothing,
                options...)::Design
    keywords = given(options)
    return design_tables(take_entries!(keywords, analysis), n_bins, inner_edges(edges),
                         given_rules(rule), keywords)
end

function design_tables(entries::Keywords, n_bins::Count, cuts::Union{Vector{Float64},Nothing},
                       rules::Union{Vector{Rule},Nothing}, keywords::Keywords)::Design
    cuts === nothing || any(isnan, cuts) || get!(keywords, :exact_edges, cuts)
    rules === nothing || isempty(rules) || haskey(entries, :channel) ||
        get!(entries, :on, first(rules).report.column_names)
    sums, contents = filled_sums(entries, keywords)
    handle = closing(sums) do _
        for source in sums.report.sources
            haskey(contents, source.name) ||
                fail(:invalid_argument, "'", source.name, "' has no rows; give a table as data, \
                                         since no files are read")
        end
        start_design(sums, n_bins, cuts, rules, keywords)
    end
    return finish_design(again -> add_all!(again, contents, keywords), handle, sums, keywords)
end

function design(sums::Sums, n_bins::Count=nothing; edges=nothing, rule=nothing, refill=nothing,
                options...)::Design
    keywords = given(options)
    handle = start_design(sums, n_bins, inner_edges(edges), given_rules(rule), keywords)
    return finish_design(refill, handle, sums, keywords)
end

"""
    compare(a::Design, b::Design) -> Report

The `ratio` of A's errors to B's, with its `ratio_error` and a `verdict`. Both are designs of
the same rows.
"""
compare(a::Design, b::Design)::Report =
    new_report(out -> @checked sq_design_compare(a.handle::In, b.handle::In, out::Out))
