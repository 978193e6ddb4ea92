"""
    Sums(analysis; on, options...)

The sums from which [`design`](@ref) works, for rows that come in batches or lie in several
processes. They start with the tables that the analysis holds. [`add!`](@ref) other rows to
each of `sums.report.sources`: a sample is a source of its own name, unless `files="name"` names
another. Samples with the same `data` share the source of the first.

`merge!(sums, other)` adds other sums, or their [`sums_to_bytes`](@ref). Takes the options of
the topic `design`. Only one task may change sums at a time.
"""
struct Sums
    handle::Handle
    report::Report
end

const DESIGN_READS = (:design, :min_bin_rows, :min_bin_weight, :min_bin_effective_rows,
                      :floor_classes, :channel_name)

function Sums(@nospecialize(analysis); options...)
    keywords = given(options)
    return first(filled_sums(take_entries!(keywords, analysis), keywords))
end

# The sums, and what they were filled with.
function filled_sums(entries::Keywords, keywords::Keywords)::Tuple{Sums,Dict{String,Any}}
    analysis = Analysis(entries)
    report = new_report(out -> @checked sq_analysis_report(analysis.handle::In, out::Out))
    sums = Sums(Handle(:sq_sums_destroy), report)
    with_options(keywords, DESIGN_READS) do set
        @checked sq_sums_create(analysis.handle::In, set::In, sums.handle::Out)
    end
    return add_all!(sums, analysis.contents, keywords), analysis.contents
end

function add_all!(sums::Sums, contents::Dict{String,Any}, keywords::Keywords)::Sums
    general = filter(pair -> topic_of(pair.first) === :general, keywords)
    for source in sums.report.sources
        haskey(contents, source.name) &&
            add_contents!(sums, source.name, contents[source.name], general)
    end
    return sums
end

Base.close(sums::Sums)::Nothing = close(sums.handle)

Base.deepcopy_internal(::Sums, ::IdDict) =
    fail(:refused, "sums cannot be copied; merge! them into new ones")

"""
    add!(sums, source, columns; options...) -> sums
    add!(sums, source; edges, yields, variances) -> sums

Add a table with named columns, or a histogram, to a source of the analysis. A histogram's
`edges` include the outer ones, and its `variances` are sums of squared weights. A failure
leaves the sums as they were.
"""
add!(sums::Sums, source::Name, columns; options...)::Sums =
    add_contents!(sums, String(source), columns, given(options))

function add!(sums::Sums, source::Name; edges, yields, variances=nothing)::Sums
    histogram = Histogram(given(pairs((; edges, yields, variances))))
    return add_contents!(sums, String(source), histogram, Keywords())
end

function add_contents!(sums::Sums, source::String, histogram::Histogram, ::Keywords)::Sums
    (; edges, yields) = histogram
    variances = something(histogram.variances, C_NULL)
    @checked sq_sums_add_histogram(sums.handle::In, source::Cstring, edges::Ptr{Float64},
                                   yields::Ptr{Float64}, variances::Ptr{Float64},
                                   length(yields)::Int64)
    return sums
end

function add_matrix!(sums::Sums, source::String, rows::Matrix{Float64}, names::Vector{String},
                     keywords::Keywords)::Nothing
    return with_options(keywords, ()) do set
        @checked sq_sums_add(sums.handle::In, source::Cstring, rows::Strided{Float64},
                             names::Ptr{Cstring}, set::In)
    end
end

function text_codes(sums::Sums, source::String, name::String, column::AbstractVector)::Vector{Int}
    values = unique(column)
    cells = String[ismissing(value) ? "" : string(value) for value in values]
    codes = Vector{Int32}(undef, length(cells))
    @checked sq_sums_text_codes(sums.handle::In, source::Cstring, name::Cstring,
                                cells::Ptr{Cstring}, length(cells)::Int64, codes::Ptr{Int32})
    code_of = Dict(zip(values, codes))
    return [code_of[value] for value in column]
end

function add_contents!(sums::Sums, name::String, @nospecialize(table), keywords::Keywords)::Sums
    # Without rows, the library checks the names and suggests the nearest. It also looks for
    # forgotten weights.
    explain(names) = add_matrix!(sums, name, zeros(0, length(names)), names, Keywords())
    position = findfirst(source -> source.name == name, sums.report.sources)
    position === nothing && explain(["column"])
    source = sums.report.sources[position]
    columns = named_columns(table, source.columns, explain)
    explain(union(source.columns, String[string(key) for key in column_keys(table)]))
    for (index, column) in enumerate(source.columns)
        column in source.text_columns || continue
        columns[index] = text_codes(sums, name, column, columns[index])
    end
    add_matrix!(sums, name, column_matrix(columns, source.columns), source.columns, keywords)
    return sums
end

function Base.merge!(sums::Sums, other::Sums)::Sums
    @checked sq_sums_merge(sums.handle::In, other.handle::In)
    return sums
end

function Base.merge!(sums::Sums, bytes::Vector{UInt8})::Sums
    @checked sq_sums_merge_bytes(sums.handle::In, bytes::Ptr{UInt8}, length(bytes)::Int64)
    return sums
end

"""
    sums_to_bytes(sums) -> Vector{UInt8}

The sums in a form that another process can `merge!`, with the same version of the library.
"""
function sums_to_bytes(sums::Sums)::Vector{UInt8}
    count = Ref{Int64}()
    @checked sq_sums_to_bytes(sums.handle::In, C_NULL::Ptr{UInt8}, 0::Int64, count::Ref{Int64})
    bytes = Vector{UInt8}(undef, count[])
    @checked sq_sums_to_bytes(sums.handle::In, bytes::Ptr{UInt8}, length(bytes)::Int64,
                              count::Ref{Int64})
    return bytes
end
