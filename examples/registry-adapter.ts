import { builtInClient } from 'pagewalk/adapters';

export default builtInClient('registry');
