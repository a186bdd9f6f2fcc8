import {useEffect, useRef} from "preact/hooks";
import {span, timeText} from "./format.js";

// These colours have enough contrast on both a light and a dark page.
export const palette = ["#3b7ddd", "#d97a1a", "#2e9e6b", "#c257a6", "#8477e0", "#a08347"];
export const grey = "#8b96a3";

const {Chart} = window;
Object.assign(Chart.defaults, {animation: false, maintainAspectRatio: false, color: "#7b8794", borderColor: `${grey}40`});
Chart.defaults.elements.point.radius = 0;
Chart.defaults.elements.line.borderWidth = 1.5;
Chart.defaults.plugins.legend.labels.boxWidth = 12;

export function Plot({type, data, options, label, height}) {
  const canvas = useRef();
  const chart = useRef();
  useEffect(() => () => chart.current?.destroy(), []);
  useEffect(() => {
    if (chart.current) Object.assign(chart.current, {data, options}).update();
    else chart.current = new Chart(canvas.current, {type, data, options});
  }, [type, data, options]);
  return <div class="plot" style={{height}}><canvas ref={canvas} role="img" aria-label={label} /></div>;
}

export const titled = (text) => ({display: true, text});

const stepFor = (seconds, most) =>
  [1, 5, 15, 60, 300, 900, 3600, 3 * 3600, 6 * 3600, 86400, 7 * 86400, 30 * 86400].find((step) => seconds / step <= most) ?? 365 * 86400;

function ticksEvery(step, from, to) {
  const first = Math.ceil(from / step);
  return Array.from({length: Math.floor(to / step) - first + 1}, (_, index) => ({value: (first + index) * step}));
}

function axis(from, to, title, callback) {
  const afterBuildTicks = (scale) => {
    scale.ticks = ticksEvery(stepFor(to - from, 8), from, to);
  };
  return {type: "linear", min: from, max: to, title: titled(title), afterBuildTicks, ticks: {callback, maxRotation: 0, autoSkipPadding: 12}};
}

export const spanAxis = (seconds, title) => axis(0, Math.max(seconds, 1), title, span);

export function clockAxis(from, to) {
  const step = stepFor(to - from, 8);
  const [start, end] = step >= 86400 ? [0, 10] : [11, step >= 60 ? 16 : 19];
  return axis(from, to, `UTC, since ${timeText(from)}`, (value) => timeText(value).slice(start, end));
}

// Use as an area, and quota as a dashed line.
export const quotaDatasets = (used, quota, quotaLabel) => [
  {label: "used", data: used, stepped: "before", fill: true, borderColor: palette[0], backgroundColor: `${palette[0]}40`},
  {label: quotaLabel, data: quota, stepped: "before", borderColor: palette[1], backgroundColor: "transparent", borderDash: [5, 4]},
];
