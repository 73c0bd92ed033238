export { record, type Recording, type RecordingOptions } from './record.js';
