# A roofline: the measured ceilings, in GB/s and GFLOP/s, and a point for each row.
# Columns: flops for each byte of memory traffic, GFLOP/s.

width = 1000.0
legend_width = 350
height = 140 + 19 * (points + 5) > 520 ? 140 + 19 * (points + 5) : 520

set encoding utf8
set terminal svg size width, height font 'DejaVu Sans,Helvetica,sans-serif,12' noenhanced \
    background 'white'
set output picture
set datafile separator tab

smaller(a, b) = a < b ? a : b
larger(a, b) = a > b ? a : b
peak = larger(roof_fp32, roof_fp64)
widest = larger(roof_read, larger(roof_copy, roof_update))
stats data using 1 name 'intensity' nooutput
stats data using 2 name 'rate' nooutput
first = smaller(intensity_min, peak / widest) / 4
set xrange [first:larger(intensity_max, peak / widest) * 4]
set yrange [smaller(rate_min / 2, first * widest):larger(rate_max, peak) * 2]

set logscale xy
set format xy '%g'
set samples 1000
set border 3 linecolor '#666666'
set tics nomirror out
set grid linetype 1 linecolor '#e6e6e6'
set title heading font ',14'
set xlabel 'Flops for each byte of memory traffic'
set ylabel 'GFLOP/s'
set lmargin 12
set rmargin at screen 1 - legend_width / width
set key at screen 1 - (legend_width - 10) / width, graph 1 left top Left reverse samplen 3

slope(x, bandwidth) = bandwidth > 0 && bandwidth * x <= peak ? bandwidth * x : NaN
level(x, rate) = rate > 0 && widest * x >= rate ? rate : NaN
caption(name, value, unit) = value > 0 ? sprintf(value < 100 ? '%s %.1f %s' : '%s %.0f %s', name, value, unit) : ''

# A case has a colour and a shape. The tuned variant is filled, and the others are hollow.
plot level(x, roof_fp32) linewidth 2 linecolor 'black' title caption('fp32', roof_fp32, 'GFLOP/s'), \
     level(x, roof_fp64) linewidth 2 dashtype 2 linecolor 'black' \
         title caption('fp64', roof_fp64, 'GFLOP/s'), \
     slope(x, roof_read) linewidth 1.5 dashtype 3 linecolor '#777777' \
         title caption('read', roof_read, 'GB/s'), \
     slope(x, roof_copy) linewidth 1.5 linecolor '#777777' title caption('copy', roof_copy, 'GB/s'), \
     slope(x, roof_update) linewidth 1.5 dashtype 2 linecolor '#777777' \
         title caption('update', roof_update, 'GB/s'), \
     for [p=1:points] data every ::p - 1::p - 1 using 1:2 with points \
         pointtype 4 + 2 * (shapes[p] % 5) + filled[p] pointsize 1.1 linewidth 1.5 \
         linecolor rgb colours[p] title labels[p]
