export { TimeRangePicker } from "./TimeRangePicker";
export { useTimeRange } from "./useTimeRange";
