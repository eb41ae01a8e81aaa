# shellcheck shell=bash
# Makes the inputs that the manual's examples name.
camtrig run export sim:drop --out drop.cine --set first=250 --set last=749
ln drop.cine clip.cine
camtrig run export drop.cine --out clip.mkv --set first=150 --set last=349
ffmpeg -v error -i clip.mkv -c:v rawvideo clip.avi
camtrig scan drop.cine --out recordings --set pre=10 --set post=10

printf '%s\n' 0,9,200,3 4,180,7,0 160,2,0,5 >scan.csv

camtrig run export drop.cine --out stack.tif --set last=24 --set 'crop=[0,0,32,32]'
printf '%s\n' x_mm,y_mm {-8..8..4},{-8..8..4} >leds.csv
