# Finding the library, calling it, and turning its failures into exceptions.

const LIBRARY = Ref{Ptr{Cvoid}}(C_NULL)

function pkg_config_library(file::String)::Union{String,Nothing}
    Sys.which("pkg-config") === nothing && return nothing
    query = ignorestatus(`pkg-config --silence-errors --variable=libdir scorequant`)
    folder = readchomp(query)
    # pkg-config escapes the spaces in a path as a shell would.
    return isempty(folder) ? nothing : joinpath(join(Base.shell_split(folder), ' '), file)
end

function open_library()::Ptr{Cvoid}
    file = "libscorequant.so.1"
    chosen = get(ENV, "SCOREQUANT_LIBRARY", "")
    path = isempty(chosen) ? something(pkg_config_library(file), file) : chosen
    try
        return Libdl.dlopen(path)
    catch cause
        error("""
              $(sprint(showerror, cause))
              Set SCOREQUANT_LIBRARY to the path of $file, or add the folder that holds \
              scorequant.pc to PKG_CONFIG_PATH.""")
    end
end

function_pointer(name::Symbol)::Ptr{Cvoid} = Libdl.dlsym(LIBRARY[], name)

# In the order of their numbers in scorequant.h, from 1.
const STATUSES = (
    :invalid_argument, :invalid_data, :unknown_name, :wrong_type, :not_available,
    :refused, :infeasible, :no_solution, :limit_exceeded, :out_of_memory,
    :cancelled, :io_error, :bad_format, :callback_failed, :internal_error,
)

"""
    ScoreQuantError

A failed call. `message` gives the cause, with rows counted from 1. `status` is one of
$(join(("`:$status`" for status in STATUSES), ", ")).
"""
struct ScoreQuantError <: Exception
    status::Symbol
    message::String
end

function Base.showerror(io::IO, failure::ScoreQuantError)
    return print(io, "ScoreQuantError (", failure.status, "): ", failure.message)
end

fail(status::Symbol, parts...) = throw(ScoreQuantError(status, string(parts...)))

# sq_error is an Int32 status followed by the message.
const ERROR_BYTES = 512

function check(status::Int32, record::Vector{UInt8})::Nothing
    status == 0 && return nothing
    message = GC.@preserve record unsafe_string(pointer(record) + sizeof(Int32))
    return fail(get(STATUSES, status, :internal_error), message)
end

# The value of `body()`, or the library's failure if it has the given status.
function catching(body::Function, status::Symbol)
    try
        return body()
    catch failure
        failure isa ScoreQuantError && failure.status === status || rethrow()
        return failure
    end
end

"""
    @checked sq_name(value::Type, ...)

Call the library as `@ccall` would, add the error argument, and throw on a failure.
`matrix::Strided{T}` stands for a pointer, the two sizes and the two strides, and
`matrix::Filled` for the pointer and strides of a `Matrix{Float64}`.
"""
macro checked(call::Expr)
    name, arguments... = call.args
    values, types = Any[], Any[]
    for argument in arguments
        value, type = esc(argument.args[1]), argument.args[2]
        if Meta.isexpr(type, :curly) && type.args[1] === :Strided
            push!(values, value, :(size($value, 1)), :(size($value, 2)))
            push!(values, :(first(strides($value))), :(last(strides($value))))
            push!(types, :(Ptr{$(type.args[2])}), :Int64, :Int64, :Int64, :Int64)
        elseif type === :Filled
            push!(values, value, 1, :(size($value, 1)))
            push!(types, :(Ptr{Float64}), :Int64, :Int64)
        else
            push!(values, value)
            push!(types, type)
        end
    end
    return quote
        record = Vector{UInt8}(undef, ERROR_BYTES)
        target = function_pointer($(QuoteNode(name)))
        check(ccall(target, Int32, ($(types...), Ptr{UInt8}), $(values...), record), record)
    end
end

"""
    library_version() -> VersionNumber

The version of the libscorequant that was loaded.
"""
function library_version()::VersionNumber
    return VersionNumber(unsafe_string(ccall(function_pointer(:sq_version), Cstring, ())))
end
