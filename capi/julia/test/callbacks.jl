@testset "progress and log" begin
    fractions, levels = Float64[], Symbol[]
    partition = fit(TABLE, 4; progress=(_, fraction) -> (GC.gc(false); push!(fractions, fraction)),
                    log=(level, _) -> push!(levels, level), log_level=:debug)
    @test partition.labels == PARTITION.labels
    @test !isempty(fractions) && all(fraction -> 0 <= fraction <= 1, fractions)
    @test Set(levels) == Set([:debug, :info])
    @test fails(() -> fit(TABLE, 4; progress=(_, _) -> :stop), :cancelled)
end

@testset "an exception in a callback reaches the caller" begin
    @test_throws "from progress" fit(TABLE, 4; progress=(_, _) -> error("from progress"))
    @test_throws "from log" fit(TABLE, 4; log=(_, _) -> error("from log"))
    @test fit(TABLE, 4).labels == PARTITION.labels
end
