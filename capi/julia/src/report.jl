"""
    Report

A result, copied out of the library. Read a field as `report.name` or `report[:name]`.
Fields are numbers, strings, vectors, matrices and nested reports. One with no value is
`missing`, and a yes or no is 1 or 0.

`keys`, `values`, `pairs` and `NamedTuple` work on a report. See also
[`field_descriptions`](@ref) and [`all_warnings`](@ref).
"""
struct Report
    names::Vector{Symbol}
    values::Vector{Any}
    descriptions::Vector{String}
end

Base.keys(report::Report)::Vector{Symbol} = getfield(report, :names)
Base.values(report::Report)::Vector{Any} = getfield(report, :values)
Base.haskey(report::Report, name::Symbol)::Bool = name in keys(report)
Base.propertynames(report::Report)::Vector{Symbol} = keys(report)
Base.getproperty(report::Report, name::Symbol) = report[name]
Base.getindex(report::Report, name::Symbol) = values(report)[field_position(report, name)]
Base.NamedTuple(report::Report) = (; pairs(report)...)
Base.:(==)(a::Report, b::Report)::Bool = keys(a) == keys(b) && isequal(values(a), values(b))
Base.hash(report::Report, seed::UInt)::UInt = hash(values(report), hash(keys(report), seed))
Base.broadcastable(report::Report) = Ref(report)

function field_position(report::Report, name::Symbol)::Int
    position = findfirst(==(name), keys(report))
    position === nothing &&
        fail(:unknown_name, "the report has no field '", name, "'; its fields are ",
             join(keys(report), ", "))
    return position
end

"""
    field_descriptions(report) -> Vector{Pair{Symbol,String}}

What each field of a report means.
"""
field_descriptions(report::Report)::Vector{Pair{Symbol,String}} =
    keys(report) .=> getfield(report, :descriptions)

"""
    all_warnings(report) -> Vector{Report}

The distinct warnings of a report and of those nested in it, each with a permanent `code`
and a `text`. The field `warnings` holds the report's own alone.
"""
function all_warnings(report::Report)::Vector{Report}
    found = haskey(report, :warnings) ? copy(report.warnings) : Report[]
    for value in values(report)
        value isa Report && append!(found, all_warnings(value))
        value isa Vector{Report} && append!(found, all_warnings.(value)...)
    end
    return unique(found)
end

# In the order of their numbers in scorequant.h, from 1.
const FIELD_TYPES =
    (:int, :double, :string, :ints, :doubles, :strings, :matrix, :report, :reports)

function read_child(report::In, name::String, position::Int)::Report
    child = Ref(C_NULL)
    @checked sq_report_child(report::In, name::Cstring, position::Int64, child::Out)
    return copy_report(child[])
end

function read_strings(report::In, name::String, count::Int)::Vector{String}
    texts = Vector{Cstring}(undef, count)
    @checked sq_report_strings(report::In, name::Cstring, texts::Ptr{Cstring}, count::Int64)
    return unsafe_string.(texts)
end

function read_field(report::In, name::String, type::Symbol)
    rows, columns = Ref{Int64}(), Ref{Int64}()
    shape = catching(:not_available) do
        @checked sq_report_shape(report::In, name::Cstring, rows::Ref{Int64},
                                 columns::Ref{Int64})
    end
    shape isa ScoreQuantError && return missing
    count = rows[]
    if type === :int
        whole = Ref{Int64}()
        @checked sq_report_int(report::In, name::Cstring, whole::Ref{Int64})
        return whole[]
    elseif type === :double
        number = Ref{Float64}()
        @checked sq_report_double(report::In, name::Cstring, number::Ref{Float64})
        return number[]
    elseif type === :string
        text = Ref{Cstring}()
        @checked sq_report_string(report::In, name::Cstring, text::Ref{Cstring})
        return unsafe_string(text[])
    elseif type === :ints
        wholes = Vector{Int64}(undef, count)
        @checked sq_report_ints(report::In, name::Cstring, wholes::Ptr{Int64}, count::Int64)
        return wholes
    elseif type === :doubles
        numbers = Vector{Float64}(undef, count)
        @checked sq_report_doubles(report::In, name::Cstring, numbers::Ptr{Float64},
                                   count::Int64)
        return numbers
    elseif type === :strings
        return read_strings(report, name, count)
    elseif type === :matrix
        matrix = Matrix{Float64}(undef, count, columns[])
        @checked sq_report_matrix(report::In, name::Cstring, matrix::Strided{Float64})
        return matrix
    end
    children = Report[read_child(report, name, position) for position in 0:(count - 1)]
    return type === :report ? only(children) : children
end

function copy_report(source::In)::Report
    count, type = Ref{Int64}(), Ref{Int32}()
    name, description = Ref{Cstring}(), Ref{Cstring}()
    @checked sq_report_field_count(source::In, count::Ref{Int64})
    names, fields, descriptions = Symbol[], Any[], String[]
    for position in 0:(count[] - 1)
        @checked sq_report_field(source::In, position::Int64, name::Ref{Cstring},
                                 type::Ref{Int32}, description::Ref{Cstring})
        push!(names, Symbol(unsafe_string(name[])))
        push!(fields, read_field(source, unsafe_string(name[]), FIELD_TYPES[type[]]))
        push!(descriptions, unsafe_string(description[]))
    end
    return Report(names, fields, descriptions)
end

# Copies the report that `create(out)` has the library make.
function new_report(create::Function)::Report
    return closing(Handle(:sq_report_destroy)) do out
        create(out)
        GC.@preserve out copy_report(out.slot[])
    end
end

"""
    build_info() -> Report

The library's version, compiler, BLAS and SIMD target.
"""
build_info()::Report = new_report(out -> @checked sq_build_info(out::Out))
