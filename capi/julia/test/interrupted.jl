# Starts fits that would run for hours, for another process to interrupt. After each it
# prints the bytes that malloc has handed out and the number of threads.
using ScoreQuant

Base.exit_on_sigint(false)

function allocated_bytes()::Int
    GC.gc()
    statistics = @ccall mallinfo2()::NTuple{10,Csize_t}
    mapped, in_use = statistics[5], statistics[8]
    return mapped + in_use
end

function announce(level::Symbol, message::String)::Nothing
    ANNOUNCED[] || println("fitting")
    ANNOUNCED[] = true
    return nothing
end

const ANNOUNCED = Ref(false)
const SCORES = randn(100_000, 4)

for _ in 1:parse(Int, only(ARGS))
    ANNOUNCED[] = false
    try
        fit(SCORES, 30; restarts=10^6, threads=2, log=announce, log_level=:debug)
    catch failure
        println(typeof(failure), " ", allocated_bytes(), " ", length(readdir("/proc/self/task")))
    end
end
println(fit([-2, -1, 1, 2], 2).labels == [1, 1, 2, 2])
