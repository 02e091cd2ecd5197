# Panels of horizontal bars. A data block is a panel, and a line is a piece of a lane's bar.
# Columns: lane, from, to, colour, the interval's low and high ends. Lanes count through all panels.
unset key
unset ytics
set border 1
set grid xtics linestyle 1
set style fill solid noborder
set format x '%g'
set lmargin at screen across(left)
set rmargin at screen across(right)

set multiplot
set label footnote at screen across(12), screen down(height - 12) textcolor '#555555'
top = 0
lane = 0
do for [p=1:panels] {
    set label headings[p] at screen across(12), screen down(top + 18) font ',14'
    top = top + above_panel
    set tmargin at screen down(top)
    top = top + lane_height * lanes[p]
    set bmargin at screen down(top)
    set label units[p] at screen across((left + right) / 2), screen down(top + 35) center \
        textcolor '#555555'
    top = top + below_panel
    set xrange [0:ends[p]]
    set xtics steps[p]
    set yrange [lane + lanes[p] + 0.5:lane + 0.5]
    do for [i=lane + 1:lane + lanes[p]] {
        set label labels[i] at graph 0, first i right offset -0.8, 0
        set label notes[i] at first reaches[i], first i left offset 0.7, 0 front
    }
    lane = lane + lanes[p]
    plot data index p - 1 using (($2 + $3) / 2):1:(($3 - $2) / 2):(0.36):4 \
             with boxxyerror linecolor rgb variable, \
         '' index p - 1 using 5:1:($6 - $5):(0) with vectors nohead linewidth 1.5 linecolor 'black'
    unset label
}
unset multiplot
