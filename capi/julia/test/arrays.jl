@testset "every layout gives the same rows" for T in (Float64, Float32)
    scores = T.(SCORES)
    padded = fill(T(NaN), 2N, 5)
    padded[1:2:end, 2:2:4] = scores
    layouts = (scores, permutedims(scores)', PermutedDimsArray(permutedims(scores), (2, 1)),
               view(padded, 1:2:2N, 2:2:4), view(reverse(scores), N:-1:1, 2:-1:1),
               view(scores, collect(1:N), :), Matrix{Union{T,Missing}}(scores))
    expected = predict(PARTITION, Float64.(scores))
    for layout in layouts
        @test table_rows(Table(layout)).scores == scores
        @test predict(PARTITION, layout) == expected
    end
    @test table_rows(Table(view(padded, 1:2:2N, 2))).scores == scores[:, 1:1]
end

@testset "strided input is not copied" for T in (Float64, Float32)
    big = ones(T, 200_000, 4)
    for layout in (big, view(big, 1:2:200_000, :), permutedims(big)')
        Table(layout)
        @test @allocated(Table(layout)) < 100_000
    end
end

@testset "weights are never rounded" begin
    for weights in (WEIGHTS, Float32.(WEIGHTS), 1:N)
        @test table_rows(Table(Float32.(SCORES); weights)).weights == weights
    end
    @test fails(() -> Table(SCORES; weights=ones(3)), :invalid_argument, "weights has 3")
    @test fails(() -> fit(TABLE, 4; weights=WEIGHTS), :invalid_argument, "weights belong")
end

@testset "$bad is refused by row" for bad in (NaN, missing)
    scores = Matrix{Union{Float64,Missing}}(SCORES)
    scores[7, 2] = bad
    spoiled = [1, 1, bad, ones(N - 3)...]
    @test fails(() -> Table(scores), :invalid_data, "row 7", "column 2")
    @test fails(() -> Table(scores; row_offset=100), :invalid_data, "row 107")
    @test fails(() -> predict(PARTITION, scores), :invalid_data, "row 7")
    @test fails(() -> Table(SCORES; weights=spoiled), :invalid_data, "row 3")
    @test fails(() -> Table(SCORES; classes=spoiled), :invalid_data, "row 3")
    @test fails(() -> information(TABLE, spoiled), :invalid_data, "row 3")
    @test fails(() -> fit(TABLE, 4; initial_labels=spoiled), :invalid_data, "row 3")
end

@testset "labels count from 1" begin
    @test sort(unique(PARTITION.labels)) == 1:4
    @test fails(() -> information(TABLE, [1; 0; SLICES[3:end]]), :invalid_data, "row 2")
    @test fails(() -> information(TABLE, [1.5; SLICES[2:end]]), :invalid_data, "row 1")
    @test fails(() -> compare(TABLE, SLICES, SLICES[2:end]), :invalid_argument, "labels_b")
    @test information(TABLE, SLICES; n_bins=5).bin_counts == [count(==(b), SLICES) for b in 1:5]
end

@testset "a table that is gone is refused" begin
    table = Table(SCORES)
    close(table)
    close(table)
    @test fails(() -> fit(table, 4), :invalid_argument, "closed")
    @test fails(() -> evaluate(PARTITION, TABLE; truth=table), :invalid_argument, "closed")
    copied = deepcopy(Table(SCORES))
    GC.gc(false)
    @test table_rows(copied).scores == SCORES
end
