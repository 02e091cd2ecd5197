# The style of every chart. Lengths are in pixels.
if (!exists('format')) { format = 'svg' }
typeface = 'DejaVu Sans'
set encoding utf8
if (format eq 'svg') {
    set terminal svg size width, height font typeface.',Helvetica,Arial,sans-serif,12' noenhanced \
        background 'white'
}
if (format eq 'png') {
    set terminal pngcairo size 2 * width, 2 * height font typeface.',12' fontscale 1.5 \
        linewidth 2 pointscale 1.5 noenhanced background 'white'
}
if (format eq 'pdf') {
    set terminal pdfcairo size width / 72.0, height / 72.0 font typeface.',12' fontscale 0.75 \
        noenhanced background 'white'
}
dot = format eq 'svg' ? 0.55 : format eq 'png' ? 1.1 : 0.9
set output name.'.'.format
data = name.'.dat'
set datafile separator tab
across(pixels) = 1.0 * pixels / width
down(pixels) = 1 - 1.0 * pixels / height
set border 3 linecolor '#666666'
set tics nomirror out scale 0.6, 0.3 textcolor '#222222'
set xtics offset 0, 0.3
set style line 1 linecolor '#e6e6e6'
